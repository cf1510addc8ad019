//! From what was asked for to the series that answer it.

use futures_util::future::{join_all, try_join_all};
use mcp_common::chart::Chart;
use mcp_common::text::words;
use mcp_common::{Error, Result};

use super::answer::Found;
use super::chart;
use super::filters::{Filter, describe, is_id_pair, narrow, no_match};
use super::municipality;
use crate::model::periods::Range;
use crate::model::places::Province;
use crate::sources::ine::{Catalogue, Facet, Indicator, Ine, Series, table_too_large};

/// More values than this in one filter would make a request as large as the table.
const MOST_SELECTED: usize = 20;

pub(super) enum Subject<'a> {
    Indicator(&'a Indicator),
    Series(String),
    Table(u32),
}

pub(super) struct Lookup<'a> {
    pub(super) ine: &'a Ine,
    pub(super) catalogue: &'a Catalogue,
    pub(super) subject: Subject<'a>,
    pub(super) filters: Vec<String>,
}

impl Lookup<'_> {
    pub(super) async fn fetch(&self, range: Range) -> Result<Found> {
        let is_spain = |filter: &String| ["espana", "spain", "nacional"].contains(&words(filter).concat().as_str());
        let names_place = self.filters.iter().any(|filter| !is_id_pair(filter));
        match self.subject {
            Subject::Series(ref code) if self.filters.is_empty() => {
                Ok(Found::new(vec![Series::clone(&*self.ine.series(code, range).await?)], None))
            }
            Subject::Series(_) => Err(Error::caller("`filters` narrow a table or an indicator, not a single series.")),
            Subject::Indicator(indicator) if self.filters.iter().all(is_spain) => self.national(indicator, range).await,
            Subject::Indicator(indicator) => match indicator.table {
                Some(table) => self.table(table, range).await,
                None => self.municipality(range).await,
            },
            Subject::Table(id) if id == self.catalogue.municipalities.table && names_place => {
                self.municipality(range).await
            }
            Subject::Table(id) => self.table(id, range).await,
        }
    }

    /// The history that a chart needs joins `found`, so that the numbers are those drawn.
    pub(super) async fn chart(&self, found: &mut Found, range: &mut Range) -> Option<Chart> {
        if let Some(history) = chart::history_wanted(&found.series, *range) {
            match self.fetch(history).await.map(|longer| found.extend_back(&longer.within(history))) {
                Ok(true) => {
                    range.from = None;
                    found.notes.push("Earlier values were added for the chart. `date_from` sets its start.".to_owned());
                }
                Ok(false) => {}
                Err(error) => found.notes.push(format!("Earlier values for the chart could not be read: {error}")),
            }
        }
        chart::over_time(&found.series, self.catalogue).map_err(|why| found.notes.push(format!("No chart: {why}"))).ok()
    }

    async fn national(&self, indicator: &Indicator, range: Range) -> Result<Found> {
        let codes = indicator.series.iter().map(|series| &series.code);
        if let Some(id) = indicator.table.filter(|_| indicator.ranges_from_table && !range.is_latest()) {
            let table = self.ine.table(id, &[], range).await?;
            let series = codes.filter_map(|code| table.iter().find(|series| series.code.as_ref() == Some(code)));
            return Ok(Found::new(series.cloned().collect(), Some(id)));
        }
        let replies = join_all(codes.map(|code| self.ine.series(code, range))).await;
        if let (Some(Err(error)), true) = (replies.first(), replies.iter().all(Result::is_err)) {
            return Err(error.clone());
        }
        let mut found = Found::new(Vec::new(), None);
        for (reply, series) in replies.into_iter().zip(&indicator.series) {
            match reply {
                Ok(series) => found.series.push(Series::clone(&series)),
                Err(error) => found.notes.push(format!("Missing: {}. {error}", series.name)),
            }
        }
        Ok(found)
    }

    async fn table(&self, id: u32, range: Range) -> Result<Found> {
        let (mut selection, names): (Vec<String>, Vec<String>) =
            self.filters.iter().cloned().partition(|filter| is_id_pair(filter));
        let table = match self.ine.table_unless_too_large(id, &selection, range).await {
            Ok(Some(table)) => table,
            Ok(None) => {
                let error = table_too_large(id);
                let Ok(choices) = self.choices(id).await else { return Err(error) };
                if names.is_empty() {
                    let listed = describe(choices.iter().map(|choice| &choice.facet), 2);
                    return Err(Error::caller(format!("{error} The choices are {listed}.")));
                }
                for name in &names {
                    selection.extend(id_pairs(&choices, name)?);
                }
                self.ine.table(id, &selection, range).await?
            }
            // INE answers so to a pair that does not exist.
            Err(error) if error.status() == Some(500) && !selection.is_empty() => {
                return Err(Error::caller(format!(
                    "`filters`: INE answered HTTP 500, as it does if {} is not in table {id}. A pair takes INE's internal \
                     ids, not the code of a place, so give the value's name instead. If the pair is right, try again later.",
                    selection.join(" or ")
                )));
            }
            Err(error) => return Err(error),
        };
        let series = if table.is_empty() { Vec::new() } else { narrow(&table, &names)? };
        Ok(Found::new(series, Some(id)))
    }

    async fn choices(&self, table: u32) -> Result<Vec<Choice>> {
        let dimensions = self.ine.dimensions(table).await?;
        let values = try_join_all(dimensions.iter().map(|group| self.ine.dimension_values(table, group.id))).await?;
        let choices = dimensions.iter().zip(&values).flat_map(|(dimension, values)| {
            values.iter().filter_map(|value| {
                let facet = Facet { variable: dimension.name.clone(), value: value.name.clone() };
                Some(Choice { facet, id_pair: format!("{}:{}", value.variable?, value.id) })
            })
        });
        Ok(choices.collect())
    }

    async fn municipality(&self, range: Range) -> Result<Found> {
        let source = &self.catalogue.municipalities;
        let is_sex = |filter: &String| ["hombres", "mujeres", "total"].contains(&words(filter).concat().as_str());
        let values = self.filters.iter().map(|filter| filter.rsplit('=').next().unwrap_or(filter).to_owned());
        let (sexes, places): (Vec<String>, Vec<String>) = values.partition(is_sex);
        let (name, province) = match &places[..] {
            [name] => (name, None),
            [name, province] => (name, Some(Province::parse(province)?)),
            _ => return Err(Error::caller("`filters`: give one municipality, then its province if it is needed.")),
        };
        let all = self.ine.variable_values(source.variable, source.operation).await?;
        let town = municipality::find(&all, name, province)?;
        let table = self.ine.table(source.table, &[format!("{}:{}", source.variable, town.id)], range).await?;
        let series = if table.is_empty() { Vec::new() } else { narrow(&table, &sexes)? };
        let mut found = Found::new(series, Some(source.table));
        found.notes.push(format!(
            "The municipality of {} (INE code {}): its official padrón count on 1 January of each year.",
            town.name,
            municipality::code(town)
        ));
        Ok(found)
    }
}

struct Choice {
    facet: Facet,
    id_pair: String,
}

fn id_pairs(choices: &[Choice], filter: &str) -> Result<Vec<String>> {
    let all: Vec<&Choice> = choices.iter().collect();
    let chosen = Filter::new(filter).select(&all, |choice| std::slice::from_ref(&choice.facet));
    if chosen.is_empty() {
        return Err(no_match(filter, &choices.iter().map(|choice| &choice.facet).collect::<Vec<_>>()));
    }
    // INE requires a match in every variable that is selected, so values of two variables cannot be alternatives.
    let variable = |choice: &Choice| choice.id_pair.split(':').next().map(str::to_owned);
    if chosen.len() > MOST_SELECTED || chosen.iter().any(|choice| variable(choice) != variable(chosen[0])) {
        let listed =
            chosen.iter().take(8).map(|c| format!("{} for {} ({})", c.id_pair, c.facet.value, c.facet.variable));
        return Err(Error::caller(format!(
            "`filters`: \"{filter}\" is ambiguous. Give a fuller name, or a filter such as {}.",
            listed.collect::<Vec<_>>().join("; ")
        )));
    }
    Ok(chosen.iter().map(|choice| choice.id_pair.clone()).collect())
}
