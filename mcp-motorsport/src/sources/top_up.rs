//! Brings F1DB's database up to date with the races that Jolpica has and it lacks.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::join3;
use jiff::Timestamp;
use mcp_common::{Error, Result, call, text};
use tokio::sync::Mutex;

use super::f1db::{Addition, Database};
use super::jolpica::{self, Jolpica};
use crate::model::race::{Race, year_of};
use crate::model::session_kind::SessionKind;

/// As long as Jolpica's replies about this season are kept.
const LIFE: Duration = Duration::from_mins(30);
const LIFE_IF_INCOMPLETE: Duration = Duration::from_mins(2);
/// What has been fetched by then is added. Replies are cached, so the next try gets further.
const PATIENCE: Duration = Duration::from_secs(15);

struct Updated {
    base: Arc<Database>,
    database: Arc<Database>,
    /// Tells whether a later try found anything new.
    additions: String,
    notes: Vec<String>,
    fetched_at: Option<Timestamp>,
    expires_at: Instant,
}

#[derive(Default)]
struct Haul {
    additions: Vec<Addition>,
    /// Sessions of those races that could not be had.
    gaps: Vec<String>,
    /// Races of F1DB's calendar that are past, and not in Jolpica's.
    unlisted: Vec<String>,
}

#[derive(Clone, Default)]
pub(super) struct TopUp(Arc<Mutex<Option<Updated>>>);

impl TopUp {
    /// `base`, with every race that has been run up to `last_year`. Notes say what was added, and what could not be.
    pub(super) async fn database(
        &self,
        base: Arc<Database>,
        jolpica: &Jolpica,
        last_year: u16,
    ) -> Result<Arc<Database>> {
        let may_lack_one = match base.upcoming.first() {
            Some(next) => next.year <= last_year && next.start.end() <= call::now(),
            None => base.latest.year <= last_year,
        };
        if !may_lack_one {
            return Ok(base);
        }
        let mut kept = self.0.lock().await;
        let updated = match kept.take().filter(|kept| Arc::ptr_eq(&kept.base, &base)) {
            Some(fresh) if Instant::now() < fresh.expires_at => fresh,
            expired => update(base, jolpica, expired).await?,
        };
        let updated = kept.insert(updated);
        updated.notes.iter().cloned().for_each(call::note);
        if let Some(fetched_at) = updated.fetched_at {
            jolpica.cite(fetched_at);
        }
        Ok(Arc::clone(&updated.database))
    }
}

async fn update(base: Arc<Database>, jolpica: &Jolpica, expired: Option<Updated>) -> Result<Updated> {
    call::progress(2, 3, "Asking Jolpica for later races").await;
    let mut haul = Haul::default();
    let fetched = tokio::time::timeout(PATIENCE.min(call::time_left() / 2), haul.fetch(&base, jolpica)).await;
    let mut failure =
        fetched.unwrap_or_else(|_| Err(Error::service(jolpica::NAME, "did not give them all in time."))).err();
    let Haul { additions, gaps, unlisted } = haul;
    let (mut count, mut listed) = (additions.len(), format!("{additions:?}"));
    let database = match expired.filter(|expired| expired.additions == listed) {
        Some(same) => same.database,
        None if additions.is_empty() => Arc::clone(&base),
        None => {
            let copied = Arc::clone(&base);
            call::blocking(move || copied.with(&additions, jolpica::NAME)).await?.map_or_else(
                |error| {
                    (count, listed, failure) = (0, String::new(), Some(error));
                    Arc::clone(&base)
                },
                Arc::new,
            )
        }
    };
    let (own, latest) = (base.latest.title(), database.latest.title());
    let notes = [
        (count > 0).then(|| {
            format!("F1DB ends at the {own}. Added from Jolpica: {}, up to the {latest}.", text::count(count, "race"))
        }),
        failure
            .as_ref()
            .map(|failure| format!("This counts up to the {latest}. Later races could not be added: {failure}")),
        (!gaps.is_empty())
            .then(|| format!("Not counted, since Jolpica did not give them: {}.", text::some_of(&gaps, 4))),
        (!unlisted.is_empty())
            .then(|| format!("Not counted: {}, in F1DB's calendar and not in Jolpica's.", text::some_of(&unlisted, 4))),
    ];
    let life = if failure.is_none() && gaps.is_empty() { LIFE } else { LIFE_IF_INCOMPLETE };
    Ok(Updated {
        base,
        database,
        additions: listed,
        notes: notes.into_iter().flatten().collect(),
        fetched_at: (count > 0).then(Timestamp::now),
        expires_at: Instant::now() + life,
    })
}

impl Haul {
    /// Stops at the first race that cannot be had, so that what is counted has no hole.
    async fn fetch(&mut self, base: &Database, jolpica: &Jolpica) -> Result<()> {
        let (now, latest) = (call::now(), &base.latest);
        let is_new = |race: &Race| race.start.date > latest.start.date && !race.is_weekend_of(latest.start.earliest());
        for year in base.upcoming.first().map_or(latest.year, |next| next.year)..=year_of(now) {
            let calendar = jolpica.calendar(year).await?;
            let is_past = |race: &&Race| race.year == year && race.start.end() <= now;
            let mut unlisted: Vec<_> = base.upcoming.iter().filter(is_past).collect();
            if calendar.is_empty() && !unlisted.is_empty() {
                return Err(Error::service(jolpica::NAME, format!("has no calendar for {year}.")));
            }
            unlisted.retain(|ours| !calendar.iter().any(|race| race.is_weekend_of(ours.start.earliest())));
            let mut unlisted = unlisted.into_iter().peekable();
            for (index, listed) in calendar.iter().enumerate() {
                if !is_new(listed) || listed.start.earliest() > now {
                    continue;
                }
                let Some(race) = jolpica.round(year, listed.round, SessionKind::Race).await? else {
                    let missing = Error::service(jolpica::NAME, format!("has no result for the {}.", listed.title()));
                    return if listed.start.end() > now { Ok(()) } else { Err(missing) };
                };
                let rounds_left = calendar[index + 1..].iter().map(Race::has_sprint).collect();
                self.add(jolpica, race, listed.has_sprint(), rounds_left).await;
                while let Some(passed) = unlisted.next_if(|ours| ours.start.date < listed.start.date) {
                    self.unlisted.push(format!("the {}", passed.title()));
                }
            }
            self.unlisted.extend(unlisted.map(|race| format!("the {}", race.title())));
        }
        Ok(())
    }

    async fn add(&mut self, jolpica: &Jolpica, mut race: Race, has_sprint: bool, rounds_left: Vec<bool>) {
        let session = async |kind| jolpica.round(race.year, race.round, kind).await.ok().flatten();
        let sprint = async { if has_sprint { session(SessionKind::Sprint).await } else { None } };
        let (sprint, qualifying, stops) =
            join3(sprint, session(SessionKind::Qualifying), jolpica.pit_stops(&race)).await;
        race.sprint_results = sprint.map(|race| race.sprint_results).unwrap_or_default();
        race.qualifying_results = qualifying.map(|race| race.qualifying_results).unwrap_or_default();
        let pit_stops = stops.unwrap_or_default();
        let parts = [
            (has_sprint && race.sprint_results.is_empty(), "sprint and its points"),
            (race.qualifying_results.is_empty(), "qualifying"),
            (pit_stops.is_empty(), "pit stops"),
        ];
        let lacking: Vec<_> = parts.into_iter().filter_map(|(lacks, part)| lacks.then_some(part)).collect();
        if !lacking.is_empty() {
            self.gaps.push(format!("the {}'s {}", race.title(), lacking.join(", ")));
        }
        self.additions.push(Addition { race, pit_stops, rounds_left });
    }
}
