//! A dashboard, whichever schema it was stored in.

use std::time::Duration;

use jiff::Timestamp;
use mcp_common::{Error, Result, call, text};
use serde_json::Value;

use crate::model::time::Window;

/// For a dashboard whose own period cannot be read.
const USUAL_PERIOD: Duration = Duration::from_hours(1);
const MOST_NAMED: usize = 12;

#[derive(Debug, Default)]
pub(crate) struct Dashboard {
    pub uid: String,
    pub title: String,
    pub from: Option<String>,
    pub to: Option<String>,
    pub panels: Vec<Panel>,
    pub variables: Vec<Variable>,
}

#[derive(Debug, Default)]
pub(crate) struct Panel {
    pub id: Option<u64>,
    pub title: String,
    /// With the tabs and rows around it: "Storage / Disks".
    pub row: Option<String>,
    pub kind: Option<String>,
    pub unit: Option<String>,
    /// The uid of the library panel that holds its queries.
    pub library: Option<String>,
    pub queries: Vec<Query>,
    pub least_step: Option<String>,
    /// A period of its own, such as "7d".
    pub time_from: Option<String>,
    pub time_shift: Option<String>,
    pub has_transformations: bool,
    /// Those of its rows and tabs, innermost first.
    pub variables: Vec<Variable>,
}

#[derive(Debug, Default)]
pub(crate) struct Query {
    pub name: String,
    pub text: String,
    pub legend: Option<String>,
    pub source: SourceReference,
    pub least_step: Option<String>,
    pub is_instant: bool,
    pub is_hidden: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SourceReference {
    /// A uid, a name or a variable. `None` is the default.
    pub name: Option<String>,
    pub plugin: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Variable {
    pub name: String,
    /// As the classic schema names it: "query", "custom", "datasource".
    pub kind: String,
    pub query: String,
    pub source: SourceReference,
    pub saved: Vec<String>,
    pub regex: Option<String>,
    pub is_multi: bool,
    pub includes_all: bool,
    pub all_value: Option<String>,
    pub order: Order,
    pub has_filters: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Order {
    pub is_descending: bool,
    pub is_numeric: bool,
}

/// Dashboards are written by hand and by many tools, so a field of another type counts as absent.
pub(crate) fn string(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

impl Dashboard {
    /// By id, by title, or by words of its title and row.
    pub(crate) fn find_panel(&self, typed: &str) -> Result<usize> {
        let id = typed.trim().trim_start_matches("panel-").parse::<u64>().ok();
        let wanted = text::words(typed);
        let with_row = |panel: &Panel| text::words(&format!("{} {}", panel.row.as_deref().unwrap_or(""), panel.title));
        let has_words = |words: Vec<String>| id.is_none() && wanted.iter().all(|word| words.contains(word));
        let tests: [&dyn Fn(&Panel) -> bool; 5] = [
            &|panel| id.is_some() && panel.id == id,
            &|panel| panel.title == typed.trim(),
            &|panel| text::words(&panel.title) == wanted || with_row(panel) == wanted,
            &|panel| has_words(text::words(&panel.title)),
            &|panel| has_words(with_row(panel)),
        ];
        for test in tests {
            let found: Vec<_> = self.panels.iter().enumerate().filter(|(_, panel)| test(panel)).collect();
            if let Some((index, _)) = only(found.iter()) {
                return Ok(*index);
            }
            if !found.is_empty() {
                let (count, named) = (found.len(), some_of(found.iter().map(|(_, panel)| panel.describe())));
                return Err(Error::caller(format!(
                    "`panel` fits {count} panels: {named}. Give an id or a whole title."
                )));
            }
        }
        let near = text::near_misses(typed, self.panels.iter().map(|panel| panel.title.as_str()));
        let hint = near.first().map(|title| format!(" Did you mean \"{title}\"?")).unwrap_or_default();
        let typed = text::truncate(typed, 80);
        Err(Error::caller(format!(
            "\"{}\" has no panel \"{typed}\".{hint} Leave `panel` out to list them.",
            self.title
        )))
    }

    /// The period that the caller gave, else the one that Grafana would open the panel with; and what to say of it.
    pub(crate) fn period(
        &self,
        panel: &Panel,
        (since, until): (Option<&str>, Option<&str>),
        now: Timestamp,
    ) -> Result<(Window, Option<String>)> {
        let (from, to) =
            panel.time_from.as_deref().map_or((self.from.as_deref(), self.to.as_deref()), |own| (Some(own), None));
        let saved = Window::parse(("from", from), ("to", to), USUAL_PERIOD, &call::local(now));
        let length = saved.as_ref().map_or(USUAL_PERIOD, |saved| saved.length());
        let asked = Window::parse(("since", since), ("until", until), length, &call::local(now))?;
        Ok(match saved {
            Ok(saved) if since.is_none() && until.is_none() => (saved, None),
            Err(_) if since.is_none() => {
                let (from, to) = (from.unwrap_or_default(), to.unwrap_or("now"));
                (
                    asked,
                    Some(format!(
                        "The saved period ({from} to {to}) is not understood here, so 1h was used. Give `since`."
                    )),
                )
            }
            _ => (asked, None),
        })
    }
}

impl Panel {
    fn describe(&self) -> String {
        let id = self.id.map(|id| format!("{id} ")).unwrap_or_default();
        let row = self.row.as_ref().map(|row| format!(" (in {row})")).unwrap_or_default();
        format!("{id}\"{}\"{row}", self.title)
    }

    /// Takes the content of its library panel, and keeps its own place.
    pub(super) fn fill_from(&mut self, model: Self) {
        let own = std::mem::replace(self, model);
        (self.id, self.row, self.variables, self.library) = (own.id, own.row, own.variables, None);
        if self.title.is_empty() {
            self.title = own.title;
        }
    }
}

/// "a, b and 40 more", or "none".
pub(crate) fn some_of(all: impl ExactSizeIterator<Item = String>) -> String {
    if all.len() == 0 { "none".to_owned() } else { mcp_common::text::some_of(all, MOST_NAMED) }
}

pub(crate) fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
