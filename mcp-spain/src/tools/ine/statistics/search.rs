//! Finding tables. INE has no search, so surveys are ranked by name, and then their tables.

use std::cmp::Reverse;

use jiff::civil::Date;
use mcp_common::text::{count, words};
use mcp_common::{Answer, Result, Table};
use schemars::JsonSchema;
use serde::Serialize;

use super::filters::{has_words, key_words};
use crate::model::stem::Word;
use crate::model::words::same_word;
use crate::sources::bde::Rates;
use crate::sources::ine::{Catalogue, Entry, Moment};

const MOST_SURVEYS: usize = 4;

#[derive(Serialize, JsonSchema)]
pub(super) struct Matches {
    /// Names that get_statistic takes as `indicator`.
    indicators: Vec<String>,
    surveys: Vec<String>,
    pub(super) tables: Table<TableRow>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct TableRow {
    table: u32,
    name: String,
    survey: String,
    updated: Option<String>,
}

pub(super) struct Search<'a> {
    catalogue: &'a Catalogue,
    rates: &'a Rates,
    query: &'a str,
    words: Vec<String>,
}

impl<'a> Search<'a> {
    pub(super) fn new(catalogue: &'a Catalogue, rates: &'a Rates, query: &'a str) -> Self {
        Self { catalogue, rates, query, words: key_words(query) }
    }

    /// The surveys that hold most of the query, the newer first.
    pub(super) fn surveys<'e>(&self, all: &'e [Entry]) -> Vec<&'e Entry> {
        let score = |survey: &Entry| self.words.iter().map(|word| self.weight(survey, word)).sum::<usize>();
        let mut ranked: Vec<(usize, &Entry)> = all.iter().map(|survey| (score(survey), survey)).collect();
        ranked.sort_by_key(|(score, survey)| Reverse((*score, survey.id)));
        let best = ranked.first().map_or(0, |first| first.0);
        ranked.retain(|(score, _)| *score > 0 && score * 2 > best);
        ranked.into_iter().take(MOST_SURVEYS).map(|(_, survey)| survey).collect()
    }

    fn weight(&self, survey: &Entry, word: &str) -> usize {
        let is_topic = self.catalogue.surveys.iter().any(|(name, everyday)| {
            everyday.iter().any(|other| same_word(word, other)) && has_words(&survey.name, &words(name))
        });
        if is_topic || survey.code.as_ref().is_some_and(|code| code.eq_ignore_ascii_case(word)) {
            3
        } else {
            usize::from(holds(&survey.name, word))
        }
    }

    pub(super) fn answer(&self, listed: &[(&Entry, Result<&[Entry]>)]) -> Answer<Matches> {
        let mut notes = Vec::new();
        let mut ranked = Vec::new();
        for (survey, tables) in listed {
            match tables {
                Ok(tables) => ranked.extend(tables.iter().map(|table| (self.rank(survey, table), *survey, table))),
                Err(error) => notes.push(format!("The tables of {} could not be listed: {error}", survey.name)),
            }
        }
        ranked.sort_by_key(|(rank, ..)| Reverse(*rank));
        let most_words = ranked.first().map_or(0, |(rank, ..)| rank.0);
        ranked.retain(|(rank, ..)| rank.0 == most_words);

        let query = self.query;
        let opening = if notes.is_empty() { "" } else { "Incomplete. " };
        let finding = match ranked.first() {
            Some((_, _, best)) => format!(
                "{} match {} of \"{query}\". The first is {} ({}): pass its id to get_statistic as `table`.",
                count(ranked.len(), "table"),
                if most_words == self.words.len() { "every word" } else { "only part" },
                best.id,
                best.name.trim()
            ),
            None if listed.is_empty() => {
                format!("No INE survey is named for \"{query}\". Try its subject in Spanish: hipotecas, salarios.")
            }
            None => format!("\"{query}\" matches {}, but no table was listed.", count(listed.len(), "survey")),
        };
        let is_asked = |name: Vec<String>| has_words(query, &name);
        let indicators: Vec<_> = self.catalogue.indicators.iter().filter(|one| one.names().any(is_asked)).collect();
        let shortcut = indicators.last().map(|one| {
            let table = one.table.unwrap_or(self.catalogue.municipalities.table);
            format!(" get_statistic has indicator={} (table {table}).", one.name)
        });
        // These are the Banco de España's, so no table of INE's has them.
        let rates = self.rates.all.iter().filter(|rate| is_asked(words(&rate.name)));
        let rate = rates.map(|rate| rate.name.clone()).next_back();
        let shortcut = rate.as_ref().map(|name| format!(" get_statistic has indicator={name}.")).or(shortcut);
        let matches = Matches {
            indicators: indicators.iter().map(|one| one.name.clone()).chain(rate).collect(),
            surveys: listed.iter().map(|(survey, _)| format!("{}: {}", short_name(survey), survey.name)).collect(),
            tables: ranked.iter().map(|(_, survey, table)| row(survey, table)).collect(),
        };
        Answer::new(format!("{opening}{finding}{}", shortcut.unwrap_or_default()), matches).notes(notes)
    }

    /// Most words first, then the year of the last update, as frozen tables have the same names as live ones.
    fn rank(&self, survey: &Entry, table: &Entry) -> (usize, Option<i16>, usize, Reverse<usize>) {
        let in_name = |word: &&String| holds(&table.name, word);
        let covered = self.words.iter().filter(|word| in_name(word) || self.weight(survey, word) > 0).count();
        (
            covered,
            updated_on(table).map(Date::year),
            self.words.iter().filter(in_name).count(),
            Reverse(table.name.len()),
        )
    }
}

fn holds(name: &str, word: &str) -> bool {
    let word = Word::new(word);
    words(name).iter().any(|other| word.is_akin_to(other))
}

fn updated_on(table: &Entry) -> Option<Date> {
    table.modified.as_ref().and_then(Moment::day)
}

fn short_name(survey: &Entry) -> String {
    survey.code.clone().filter(|code| !code.is_empty()).unwrap_or_else(|| survey.id.to_string())
}

fn row(survey: &Entry, table: &Entry) -> TableRow {
    TableRow {
        table: table.id,
        name: table.name.trim().to_owned(),
        survey: short_name(survey),
        updated: updated_on(table).map(|day| day.to_string()),
    }
}
