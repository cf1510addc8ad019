//! Chooses the source. F1DB and then Jolpica have the grid and later rulings; OpenF1 has the result sooner.

use std::collections::BTreeSet;

use mcp_common::{Error, Result, call};

use crate::analysis::classification::{Classification, entries, load};
use crate::analysis::sessions::{self, FIRST_TIMED_YEAR, Field, ResolvedSession, SessionQuestion};
use crate::analysis::timing::{self, Part};
use crate::model::grand_prix::Event;
use crate::model::race::{BestLap, Finish, Outcome, Race, year_of};
use crate::model::session_kind::SessionKind;
use crate::sources::history::{Archive, History};
use crate::sources::openf1::{self, OpenF1, ResultRow, race_result};
use crate::tools::sessions::SessionArgs;

/// Before this, Jolpica has qualifying for only some races.
const FIRST_FULL_QUALIFYING_YEAR: u16 = 2003;

pub(super) struct Loader<'a> {
    pub openf1: &'a OpenF1,
    pub history: &'a History,
    pub notes: Vec<String>,
}

/// A session as the caller named it, or as OpenF1 has it.
#[derive(Clone, Copy)]
enum Wanted<'a> {
    Named(&'a SessionQuestion),
    Timed(&'a ResolvedSession),
}

fn is_archived(kind: SessionKind) -> bool {
    matches!(kind, SessionKind::Race | SessionKind::Sprint | SessionKind::Qualifying)
}

impl Loader<'_> {
    pub(super) async fn classification(
        &mut self,
        args: &SessionArgs,
        asked: &SessionQuestion,
    ) -> Result<Classification> {
        let Some(kind) = asked.kind.filter(|kind| is_archived(*kind) && !asked.has_key) else {
            return self.of_session(args.held(self.openf1).await?).await;
        };
        if asked.is_before_timing() {
            return self.by_name(asked, kind).await;
        }
        // Only OpenF1 knows when a session ends, and so which is the latest.
        if asked.year.is_none_or(|year| matches!(asked.event, Event::Latest) && year >= year_of(call::now())) {
            return match args.held(self.openf1).await {
                Ok(found) => self.of_session(found).await,
                Err(Error::Caller(problem)) if asked.year.is_none() => {
                    Err(Error::caller(format!("{problem} For one before {FIRST_TIMED_YEAR}, give `year`.")))
                }
                Err(error @ Error::Caller(_)) => Err(error),
                Err(first) => {
                    self.notes.push(format!("The session was chosen by its date in the calendar, because {first}"));
                    self.by_name(asked, kind).await.map_err(|second| both(&first, second))
                }
            };
        }
        match self.by_name(asked, kind).await {
            Ok(mut result) => {
                self.add_deletions_by_name(args, &mut result).await;
                Ok(result)
            }
            Err(error @ Error::Caller(_)) => Err(self.cancellation(asked).await.unwrap_or(error)),
            Err(first) => {
                self.notes.clear();
                let found = args.held(self.openf1).await.map_err(|second| both(&first, second))?;
                self.instead_of_archives(found, &first).await
            }
        }
    }

    /// Only OpenF1 lists cancelled events.
    async fn cancellation(&self, asked: &SessionQuestion) -> Option<Error> {
        let calendar = sessions::calendar(self.openf1).await.ok()?;
        let meeting = calendar.meeting(asked.year?, &asked.event, &mut Vec::new()).ok()?;
        meeting.cancelled.then(|| Error::caller(format!("The {} was cancelled.", meeting.title())))
    }

    async fn by_name(&mut self, asked: &SessionQuestion, kind: SessionKind) -> Result<Classification> {
        self.archived(Wanted::Named(asked), kind).await
    }

    /// From F1DB or, where that cannot be had or may be behind, from Jolpica.
    async fn archived(&mut self, wanted: Wanted<'_>, kind: SessionKind) -> Result<Classification> {
        let (jolpica, notes_before) = (self.history.jolpica(), self.notes.len());
        let f1db = match self.history.f1db().await {
            Ok(f1db) => f1db,
            Err(first) => {
                let result = self.in_archive(&jolpica, wanted, kind).await?;
                self.notes.push(format!("This is from Jolpica, because {first}"));
                return Ok(result);
            }
        };
        let year = match wanted {
            Wanted::Named(asked) => asked.year.unwrap_or_else(|| year_of(call::now())),
            Wanted::Timed(found) => found.meeting.year,
        };
        // A calendar that ends before this year would pass off an older race as the latest.
        let is_usable = f1db.has_all_of(year) || !f1db.calendar(year).await?.is_empty();
        match self.in_archive(&f1db, wanted, kind).await {
            Ok(result) if is_usable => Ok(result),
            Err(error @ Error::Caller(_)) if f1db.has_all_of(year) => Err(error),
            _ => {
                self.notes.truncate(notes_before);
                self.in_archive(&jolpica, wanted, kind).await
            }
        }
    }

    async fn in_archive(&mut self, archive: &Archive, wanted: Wanted<'_>, kind: SessionKind) -> Result<Classification> {
        let (year, round) = match wanted {
            Wanted::Named(asked) => load::find(archive, asked, kind, &mut self.notes).await?,
            // The sources number rounds differently, so they are joined by date.
            Wanted::Timed(ResolvedSession { meeting, session, .. }) => {
                let calendar = archive.calendar(meeting.year).await?;
                let unlisted = || Error::service(archive.name(), format!("does not list the {}.", meeting.title()));
                (
                    meeting.year,
                    calendar.iter().find(|race| race.is_weekend_of(session.start)).ok_or_else(unlisted)?.round,
                )
            }
        };
        self.by_round(archive, year, round, kind).await
    }

    async fn by_round(
        &mut self,
        archive: &Archive,
        year: u16,
        round: u32,
        kind: SessionKind,
    ) -> Result<Classification> {
        let of = |race: &Race, entries| Classification {
            event: race.title(),
            year,
            round: Some(round),
            kind,
            entries,
            absent: Vec::new(),
            deleted: Vec::new(),
        };
        let Some(race) = archive.round(year, round, kind).await? else {
            if kind == SessionKind::Qualifying
                && year < FIRST_FULL_QUALIFYING_YEAR
                && let Some(race) = archive.round(year, round, SessionKind::Race).await?
            {
                self.notes.push(format!(
                    "{} has no qualifying times for this race, so this is the starting grid.",
                    archive.name()
                ));
                return Ok(of(&race, entries::grid_entries(&race.results)));
            }
            return Err(load::why_empty(archive, year, round, kind).await);
        };
        if kind.is_race() {
            let finishes = if kind == SessionKind::Sprint { &race.sprint_results } else { &race.results };
            return Ok(of(&race, finishes.iter().map(entries::race_entry).collect()));
        }
        let followed = archive.round(year, round, SessionKind::Race).await.ok().flatten();
        let mut finishes = followed.map(|race| race.results).unwrap_or_default();
        finishes.retain(|finish| !finish.took_over);
        let listed = &race.qualifying_results;
        let is_explained =
            |finish: &Finish| finish.outcome == Outcome::DidNotQualify || (!finish.started() && finish.cause.is_some());
        let absent = finishes
            .iter()
            .filter(|finish| !is_explained(finish) && listed.iter().all(|row| row.driver.id != finish.driver.id));
        Ok(Classification {
            absent: absent.map(|finish| finish.driver.full_name()).collect(),
            ..of(&race, listed.iter().map(|row| entries::qualifying_entry(row, &finishes)).collect())
        })
    }

    async fn of_session(&mut self, mut found: ResolvedSession) -> Result<Classification> {
        if !is_archived(found.session.kind) {
            return self.timed(found).await;
        }
        match self.archived(Wanted::Timed(&found), found.session.kind).await {
            Ok(mut result) => {
                self.notes.append(&mut found.notes);
                self.add_deletions(&found, &mut result).await;
                Ok(result)
            }
            Err(first) => self.instead_of_archives(found, &first).await,
        }
    }

    async fn instead_of_archives(&mut self, found: ResolvedSession, first: &Error) -> Result<Classification> {
        self.notes.push(format!("This is from OpenF1, which may lack later rulings, because {first}"));
        self.timed(found).await.map_err(|second| both(first, second))
    }

    async fn timed(&mut self, mut found: ResolvedSession) -> Result<Classification> {
        let (kind, title) = (found.session.kind, found.title());
        let rows = self.openf1.table::<ResultRow>(found.scope()).await.map_err(|error| found.failed(error))?;
        if rows.is_empty() {
            return Err(openf1::has_no("result", &title));
        }
        let rows = if kind.is_race() { race_result::repaired(&rows) } else { rows.to_vec() };
        let field = sessions::field(self.openf1, &mut found).await;
        if field.is_err() {
            self.notes.push("The drivers' names could not be fetched, so cars go by number.".into());
        }
        let driver = |number: u32| field.as_ref().ok()?.find(&number.to_string(), &title, &mut Vec::new()).ok();
        let surname = |number| driver(number).map_or_else(|| format!("Car {number}"), |driver| driver.surname);
        self.notes.extend(race_result::inference_note(&rows, surname));
        let mut entries: Vec<_> =
            rows.iter().map(|row| entries::timed_entry(row, driver(row.driver_number), kind.is_race())).collect();
        entries.sort_by_key(|entry| (entry.position.is_none(), entry.position, std::cmp::Reverse(entry.laps)));
        let grid = sessions::slots(&sessions::grid(self.openf1, &found).await.unwrap_or_default());
        for entry in &mut entries {
            entry.grid = entry.number.and_then(|number| grid.get(&number).copied());
        }
        let entered: BTreeSet<_> = field.iter().flat_map(Field::numbers).chain(grid.keys().copied()).collect();
        let absent =
            entered.into_iter().filter(|&number| rows.iter().all(|row| row.driver_number != number)).map(|number| {
                let name =
                    driver(number).and_then(|driver| driver.full_name).unwrap_or_else(|| format!("Car {number}"));
                let slot = grid.get(&number).map(|slot| format!(" (P{slot} on the grid)"));
                name + &slot.unwrap_or_default()
            });
        let mut result = Classification {
            event: found.meeting.title(),
            year: found.meeting.year,
            round: found.meeting.round,
            kind,
            entries,
            absent: absent.collect(),
            deleted: Vec::new(),
        };
        self.notes.append(&mut found.notes);
        self.add_deletions(&found, &mut result).await;
        if kind.is_race()
            && let Ok(laps) = timing::load::timing(self.openf1, &mut found).await
        {
            for entry in &mut result.entries {
                let best = entry.number.and_then(|number| laps.car(number).best(Part::Lap));
                entry.best_lap = best.map(|best| BestLap {
                    time: best.time,
                    lap: best.lap.map(|lap| lap.number),
                    is_fastest: false,
                });
            }
            self.notes.push("Best laps are from OpenF1's lap times, which can have holes.".into());
        }
        Ok(result)
    }

    async fn add_deletions_by_name(&mut self, args: &SessionArgs, result: &mut Classification) {
        if result.kind.is_race() {
            return;
        }
        match args.held(self.openf1).await {
            Ok(found) if found.meeting.round == result.round => self.add_deletions(&found, result).await,
            _ => self.notes.push(NO_DELETIONS.into()),
        }
    }

    async fn add_deletions(&mut self, found: &ResolvedSession, result: &mut Classification) {
        if result.kind.is_race() {
            return;
        }
        match self.openf1.table(found.scope()).await {
            Ok(control) if !control.is_empty() => result.deleted = timing::deleted_times(&control),
            _ => self.notes.push(NO_DELETIONS.into()),
        }
    }
}

const NO_DELETIONS: &str = "Race control's messages could not be had from OpenF1, so deleted laps are not listed.";

/// The failure of both sources. A fault in the question is told alone.
fn both(first: &Error, second: Error) -> Error {
    second.with_context(format!("Also, {first}"))
}
