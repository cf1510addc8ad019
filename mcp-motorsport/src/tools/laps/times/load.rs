//! Fetches one driver's laps of a race from before OpenF1 began.

use futures_util::future::join;
use mcp_common::{Error, Result, text};

use crate::analysis::classification::{self, Entry};
use crate::analysis::sessions::{FIRST_TIMED_YEAR, SessionQuestion};
use crate::model::race::RaceLap;
use crate::model::session_kind::SessionKind;
use crate::sources::history::{self, History};

const FIRST_LAPS_YEAR: u16 = 1996;

pub(super) struct HistoricalLaps {
    /// The race's.
    pub title: String,
    pub entry: Entry,
    pub laps: Vec<RaceLap>,
    /// `None` if pit stops could not be had.
    pub in_laps: Option<Vec<u32>>,
    pub notes: Vec<String>,
}

pub(super) async fn historical_laps(
    history: &History,
    asked: &SessionQuestion,
    driver: &str,
) -> Result<HistoricalLaps> {
    if asked.kind != Some(SessionKind::Race) || asked.year < Some(FIRST_LAPS_YEAR) {
        return Err(Error::caller(format!(
            "Lap times are on record for races from {FIRST_LAPS_YEAR}, and for other sessions from {FIRST_TIMED_YEAR}. \
             get_results has races from 1950, and qualifying times."
        )));
    }
    let mut notes = Vec::new();
    let race = classification::load::race(history, asked, &mut notes).await?;
    let title = race.title();
    let entries: Vec<_> = race.results.iter().map(classification::race_entry).collect();
    let found = classification::entries_of(&entries, driver, &title, &mut notes)?;
    let [entry] = found[..] else {
        let names = text::list(found.iter().map(|entry| &entry.name));
        return Err(Error::caller(format!("{driver:?} fits {names}. Name one.")));
    };
    let finish = race.results.iter().find(|finish| finish.driver.full_name() == entry.name);
    let id = finish.map(|finish| finish.driver.id.as_str()).unwrap_or_default();

    let (laps, stops) = join(history.laps(&race, id), history.in_laps(&race, id)).await;
    let (laps, stops) = (laps?, stops.ok().flatten());
    if laps.is_empty() && entry.laps != Some(0) {
        return Err(Error::service(history::SOURCE, format!("has no lap times for {} in the {title}.", entry.name)));
    }
    Ok(HistoricalLaps { title, entry: entry.clone(), laps, in_laps: stops, notes })
}
