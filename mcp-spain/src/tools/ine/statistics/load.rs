//! From what was asked for to the series that answer it.

use futures_util::future::{join_all, try_join_all};
use mcp_common::chart::Chart;
use mcp_common::text::{list, words};
use mcp_common::{Error, Result};

use super::answer::Found;
use super::chart;
use super::filters::{Filter, describe, is_id_pair, narrow, no_match};
use super::{income, municipality, rates};
use crate::model::periods::Range;
use crate::model::places::Province;
use crate::sources::bde::{Bde, Rate};
use crate::sources::ine::{Catalogue, Entry, Facet, Indicator, Ine, NAME, Series, table_too_large};

/// More values than this in one filter would make a request as large as the table.
const MOST_SELECTED: usize = 20;

pub(super) enum Subject<'a> {
    Indicator(&'a Indicator),
    Rate(&'a Rate),
    Series(String),
    Table(u32),
}

pub(super) struct Lookup<'a> {
    pub(super) ine: &'a Ine,
    pub(super) bde: &'a Bde,
    pub(super) catalogue: &'a Catalogue,
    pub(super) subject: Subject<'a>,
    pub(super) filters: Vec<String>,
}

impl Lookup<'_> {
    pub(super) async fn fetch(&self, range: Range) -> Result<Found> {
        let names_place = self.filters.iter().any(|filter| !is_id_pair(filter));
        match self.subject {
            Subject::Series(ref code) if self.filters.is_empty() => {
                Ok(Found::new(vec![Series::clone(&*self.ine.series(code, range).await?)], None))
            }
            Subject::Series(_) => Err(Error::caller("`filters` narrow a table or an indicator, not a single series.")),
            Subject::Rate(rate) if self.is_about_spain() => rates::fetch(self.bde, rate, range).await,
            Subject::Rate(_) => {
                Err(Error::caller("A mortgage rate takes no `filters`. Shorter terms are euribor_6m and euribor_3m."))
            }
            Subject::Indicator(indicator) if indicator.is_income && !self.filters.iter().any(|one| is_id_pair(one)) => {
                self.income(indicator, range).await
            }
            Subject::Indicator(indicator) if self.is_about_spain() => self.national(indicator, range).await,
            Subject::Indicator(indicator) => match indicator.table {
                Some(table) => self.table(table, range).await,
                None => self.population(range).await,
            },
            Subject::Table(id) if id == self.catalogue.municipalities.table && names_place => {
                self.population(range).await
            }
            Subject::Table(id) => self.table(id, range).await,
        }
    }

    /// The history that a chart needs joins `found`, so that the numbers are those drawn.
    pub(super) async fn chart(&self, found: &mut Found, range: &mut Range) -> Option<Chart> {
        if let Some(history) = chart::history_wanted(&found.series, *range) {
            match self.fetch(history).await.map(|longer| found.extend_back(longer.within(history))) {
                Ok(true) => {
                    range.from = None;
                    found.notes.push("Earlier values were added for the chart. `date_from` sets its start.".to_owned());
                }
                Ok(false) => {}
                Err(error) => found.notes.push(format!("Earlier values for the chart could not be read: {error}")),
            }
        }
        chart::over_time(&found.series, found.publisher, self.catalogue)
            .map_err(|why| found.notes.push(format!("No chart: {why}")))
            .ok()
    }

    fn is_about_spain(&self) -> bool {
        self.filters.iter().all(|filter| is_spain(filter))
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

    /// The filters, without the names of their variables.
    fn values(&self) -> impl Iterator<Item = String> {
        self.filters.iter().map(|filter| filter.rsplit('=').next().unwrap_or(filter).to_owned())
    }

    async fn town(&self, places: &[String]) -> Result<Entry> {
        let source = &self.catalogue.municipalities;
        let (name, province) = match places {
            [name] => (name, None),
            [name, province] => (name, Some(Province::parse(province)?)),
            _ => return Err(Error::caller("`filters`: give one municipality, then its province if it is needed.")),
        };
        if let Ok(city) = municipality::find(&source.cities, name, province) {
            return Ok(city.clone());
        }
        municipality::find(&self.ine.variable_values(source.variable, source.operation).await?, name, province).cloned()
    }

    async fn income(&self, indicator: &Indicator, range: Range) -> Result<Found> {
        let source = &self.catalogue.income;
        let (measures, places): (Vec<String>, Vec<String>) =
            self.values().partition(|filter| income::is_measure(source, filter));
        if places.iter().all(|place| is_spain(place)) {
            return Err(Error::caller(format!(
                "`filters`: income needs a municipality. Spain, its regions and its provinces are in table {}.",
                source.table_of_regions
            )));
        }
        let town = self.town(&places).await?;
        let code = municipality::code(&town);
        let selection = [format!("{}:{}", self.catalogue.municipalities.variable, town.id)];
        let mut id =
            source.table_for(code).ok_or_else(|| Error::service(NAME, "sent a municipality of no province."))?;
        let mut table = self.ine.table(id, &selection, range).await;
        // A province's table is the quicker to read, but its id may be wrong. The country's has every municipality.
        let is_missing = table.as_ref().map_or_else(|error| error.status().is_some(), |series| series.is_empty());
        if let Some(national) = indicator.table.filter(|_| is_missing)
            && let Ok(series) = self.ine.table(national, &selection, range).await
        {
            (id, table) = (national, Ok(series));
        }
        let table = table?;
        let series = income::chosen(source, &table, &town.name, &measures);
        if series.is_empty() && !table.is_empty() {
            let choices = list(source.measures.iter().map(|measure| &measure.label));
            return Err(Error::caller(format!("`filters`: INE sent no such measure of income. They are {choices}.")));
        }
        let mut found = Found::new(series, Some(id));
        found.notes.push(format!(
            "This is yearly income in the municipality of {} (INE code {code}), from tax records. INE publishes it \
             about two years late.",
            town.name
        ));
        Ok(found)
    }

    async fn population(&self, range: Range) -> Result<Found> {
        let source = &self.catalogue.municipalities;
        let is_sex = |filter: &String| ["hombres", "mujeres", "total"].contains(&words(filter).concat().as_str());
        let (sexes, places): (Vec<String>, Vec<String>) = self.values().partition(is_sex);
        let town = self.town(&places).await?;
        let table = self.ine.table(source.table, &[format!("{}:{}", source.variable, town.id)], range).await?;
        let series = if table.is_empty() { Vec::new() } else { narrow(&table, &sexes)? };
        let mut found = Found::new(series, Some(source.table));
        found.notes.push(format!(
            "This is the official padrón count of the municipality of {} (INE code {}), on 1 January of each year.",
            town.name,
            municipality::code(&town)
        ));
        Ok(found)
    }
}

fn is_spain(filter: &str) -> bool {
    ["espana", "spain", "nacional"].contains(&words(filter).concat().as_str())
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
