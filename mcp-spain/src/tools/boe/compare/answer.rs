//! The answer of `compare_article`, and what it says alike of an article and of a whole law.

use jiff::civil::Date;
use mcp_common::text::list;
use mcp_common::{Error, Result, Table};
use schemars::JsonSchema;
use serde::Serialize;

use super::history::{Period, Step};
use crate::model::norm::Norm;

/// Up to this many acts or articles are named in a sentence.
pub(super) const MOST_NAMED: usize = 3;

pub(super) struct Report {
    pub(super) summary: String,
    pub(super) notes: Vec<String>,
    pub(super) comparison: Comparison,
}

#[derive(Default, JsonSchema, Serialize)]
pub(super) struct Comparison {
    pub(super) date_from: Option<String>,
    pub(super) date_to: Option<String>,
    /// Oldest first.
    pub(super) acts: Table<ActRow>,
    /// With an article: its paragraphs and table rows that differ.
    pub(super) changes: Table<ChangeRow>,
    /// With no article: those that changed.
    pub(super) articles: Table<ArticleRow>,
    /// What the BOE's editors say of the newer wording. It is not law.
    pub(super) editorial_notes: Vec<String>,
}

#[derive(JsonSchema, Serialize)]
pub(super) struct ActRow {
    id: String,
    name: Option<String>,
    /// The first day on which a change of its own applied.
    in_force_from: String,
    article_count: usize,
}

#[derive(JsonSchema, Serialize)]
pub(super) struct ChangeRow {
    pub(super) section: Option<String>,
    /// reworded, added, removed, or context for a table's first row.
    pub(super) change: &'static str,
    pub(super) text: String,
}

#[derive(JsonSchema, Serialize)]
pub(super) struct ArticleRow {
    pub(super) article: String,
    pub(super) heading: Option<String>,
    pub(super) change: &'static str,
    pub(super) last_changed: String,
    pub(super) acts: Option<String>,
}

/// The dates as they were asked for.
#[derive(Clone, Copy)]
pub(super) struct Dates {
    pub(super) from: Option<Date>,
    pub(super) to: Date,
    pub(super) today: Date,
}

impl Dates {
    pub(super) fn new(from: Option<Date>, to: Option<Date>, today: Date) -> Result<Self> {
        let last = to.unwrap_or(today);
        if let Some(from) = from.filter(|&from| from > last) {
            let end = if to.is_some() { "`date_to`" } else { "today" };
            return Err(Error::caller(format!(
                "`date_from` ({from}) is after {end} ({last}). Give a later `date_to`."
            )));
        }
        Ok(Self { from, to: last, today })
    }

    /// With no `date_from`, the day of the last change.
    pub(super) fn period(self, last_change: Option<Date>) -> Option<Period> {
        self.from.map(|from| Period { from, to: self.to }).or(last_change.map(Period::of_day))
    }

    pub(super) fn when(self, period: Period) -> String {
        match self.from {
            Some(_) => period.describe(),
            None if self.to == self.today => format!("on {} (the latest change)", period.to),
            None => format!("on {} (the latest change up to {})", period.to, self.to),
        }
    }
}

impl Comparison {
    pub(super) fn over(period: Period, acts: Vec<ActRow>) -> Self {
        let (date_from, date_to) = (Some(period.from.to_string()), Some(period.to.to_string()));
        Self { date_from, date_to, acts: acts.into_iter().collect(), ..Self::default() }
    }
}

pub(super) fn act_rows(norm: &Norm, steps: &[&Step]) -> Vec<ActRow> {
    let mut causes: Vec<_> = steps.iter().flat_map(|step| step.causes.iter().map(move |it| (&it.act, step))).collect();
    causes.sort_by_key(|(act, step)| (*act, step.block, step.day));
    let rows = causes.chunk_by(|a, b| a.0 == b.0).map(|causes| ActRow {
        id: causes[0].0.clone(),
        name: norm.act_name(causes[0].0).map(str::to_owned),
        in_force_from: causes.iter().map(|(_, step)| step.day).min().unwrap_or_default().to_string(),
        article_count: causes.chunk_by(|a, b| a.1.block == b.1.block).count(),
    });
    let mut rows: Vec<_> = rows.collect();
    rows.sort_by(|a, b| a.in_force_from.cmp(&b.in_force_from));
    rows
}

/// ", by Ley 2/2025 (BOE-A-2025-8567)", or ", by 7 acts".
pub(super) fn by_acts(acts: &[ActRow]) -> String {
    let named = |act: &ActRow| act.name.as_ref().map_or(act.id.clone(), |name| format!("{name} ({})", act.id));
    match acts.len() {
        0 => String::new(),
        1..=MOST_NAMED => format!(", by {}", list(acts.iter().map(named))),
        many => format!(", by {many} acts"),
    }
}

/// The next change that is published and not yet in force, unless the comparison takes it in.
pub(super) fn upcoming<'a>(steps: impl Iterator<Item = &'a Step<'a>>, dates: Dates) -> Option<String> {
    let next = steps.filter(|step| step.day > dates.today.max(dates.to)).min_by_key(|step| step.day)?;
    let act = next.causes.last().map(|version| format!(" by {}", version.act)).unwrap_or_default();
    Some(format!("A change{act} comes into force on {0}. To see it, ask for date_to={0}.", next.day))
}

/// Whoever gives the day of a reform as `date_from` probably wants to see it.
pub(super) fn on_the_first_day<'a>(mut steps: impl Iterator<Item = &'a Step<'a>>, dates: Dates) -> Option<String> {
    let day = steps.find(|step| Some(step.day) == dates.from)?.day;
    let before = Period::of_day(day).from;
    Some(format!("A change came into force on {day} itself, and is not shown. To see it, ask for date_from={before}."))
}
