//! The client of OpenF1.
//!
//! It asks for whole tables, so that one reply serves every driver and every later question. Only car data,
//! which runs to megabytes for each car, is asked for by the window.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use mcp_common::{
    Check, Error, FailureCause, Reply, Request, Result, Service, ServiceFailure, Setup, Upstream, call, text,
};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::wire::{Row, SessionRow};

static SERVICE: Service = Service {
    default_url: Some("https://api.openf1.org/v1"),
    default_rate_limit: &["3/s", "30/min"],
    link: Some("https://openf1.org"),
    token_path: Some("/token"),
    ..Service::new(NAME, "openf1")
};

pub(crate) const NAME: &str = "OpenF1";

const CALENDAR_LIFETIME: Duration = Duration::from_hours(6);
/// An empty table may be filled in days later.
const LONGEST_EMPTY_LIFETIME: Duration = Duration::from_hours(6);
/// How far a delayed session can run past its scheduled end.
pub(crate) const LONGEST_OVERRUN: SignedDuration = SignedDuration::from_hours(3);

/// The rows of one session or one meeting.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope {
    field: &'static str,
    key: u32,
    scheduled_end: Timestamp,
}

impl Scope {
    pub(crate) fn session(key: u32, scheduled_end: Timestamp) -> Self {
        Self { field: "session_key", key, scheduled_end }
    }

    pub(crate) fn meeting(key: u32, scheduled_end: Timestamp) -> Self {
        Self { field: "meeting_key", key, scheduled_end }
    }

    /// OpenF1 fills a session in for days, and now and then repairs an old one.
    fn lifetime(self, now: Timestamp) -> Duration {
        match now.duration_since(self.scheduled_end) {
            age if age < LONGEST_OVERRUN => Duration::from_mins(1),
            age if age < SignedDuration::from_hours(3 * 24) => Duration::from_mins(30),
            _ => Duration::from_hours(30 * 24),
        }
    }
}

#[derive(Clone)]
pub(crate) struct OpenF1(Upstream);

impl OpenF1 {
    pub(crate) fn new(setup: &Setup) -> Result<Self> {
        setup.upstream(&SERVICE).map(Self)
    }

    /// Every season's meetings or sessions. They are small, and one copy serves any way of naming a session.
    pub(crate) async fn calendar<R: Row>(&self) -> Result<Arc<Vec<R>>> {
        let request = request::<R>().cache_for(CALENDAR_LIFETIME);
        let listed = |reply: &Reply| match parse(reply)? {
            rows if rows.is_empty() => {
                Err(reply.failure(format!("lists no {}.", R::ENDPOINT)).with_advice("Try again later.").into())
            }
            rows => Ok(rows),
        };
        self.0.fetch(request, listed).await
    }

    /// A table's rows within `scope`, of which there may be none.
    pub(crate) async fn table<R: Row>(&self, scope: Scope) -> Result<Arc<Vec<R>>> {
        self.rows(scope, request::<R>()).await
    }

    /// One car's rows between two instants.
    pub(super) async fn window<R: Row>(
        &self,
        scope: Scope,
        car: u32,
        dates: RangeInclusive<Timestamp>,
    ) -> Result<Arc<Vec<R>>> {
        // OpenF1 reads the key, the "=" and the value as one text, so the key "date>" means "at least".
        let request =
            request::<R>().query("driver_number", car).query("date>", dates.start()).query("date<", dates.end());
        self.rows(scope, request).await
    }

    async fn rows<R: Row>(&self, scope: Scope, request: Request) -> Result<Arc<Vec<R>>> {
        let lifetime = scope.lifetime(call::now());
        let request = request.query(scope.field, scope.key).cache_for(lifetime);
        let rows = move |reply: &Reply| {
            let rows = parse(reply)?;
            if rows.is_empty() {
                reply.cache_for(lifetime.min(LONGEST_EMPTY_LIFETIME));
            }
            Ok(rows)
        };
        self.0.fetch(request, rows).await
    }

    pub(crate) async fn check(self) -> Result<Check> {
        let sessions = self.calendar::<SessionRow>().await?;
        Ok(Check::Working(format!("{} lists {}", self.0.base_url()?, text::count(sessions.len(), "session"))))
    }
}

fn request<R: Row>() -> Request {
    Request::get([R::ENDPOINT]).expecting(&[401, 404])
}

#[derive(Deserialize)]
struct Refusal {
    detail: String,
}

fn parse<R: Row>(reply: &Reply) -> Result<Vec<R>> {
    let says = |words| reply.json::<Refusal>().is_ok_and(|refusal| refusal.detail.to_lowercase().contains(words));
    let (problem, advice) = match reply.status() {
        404 if says("no results") => return Ok(Vec::new()),
        404 => ("answered HTTP 404.", "Check `url` in [openf1]."),
        401 if says("session in progress") => (
            "is closed to free users while a live F1 session is in progress, past sessions included.",
            "It reopens about 30 minutes after the session ends; until then only what is already cached can be answered. \
             Subscribers can set `username` and `password` in [openf1].",
        ),
        401 => (
            "answered HTTP 401.",
            "Check `token` in [openf1]: one lasts an hour, while `username` and `password` renew it.",
        ),
        _ => return readable_rows(reply),
    };
    Err(reply.failure(problem).with_advice(advice).into())
}

/// A row that cannot be read, such as one with no car, is skipped.
fn readable_rows<R: Row>(reply: &Reply) -> Result<Vec<R>> {
    let sent: Vec<&RawValue> = reply.json()?;
    let rows: Vec<R> = sent.iter().filter_map(|row| serde_json::from_str(row.get()).ok()).collect();
    // When most cannot be, the format has changed, and the strict parser says how.
    if rows.len() * 2 < sent.len() {
        return reply.json();
    }
    reply.require_keys(if rows.is_empty() { &[] } else { R::KEYS })?;
    Ok(rows)
}

/// The failure for a session that OpenF1 lists but has no `what` for.
pub(crate) fn has_no(what: &str, session: &str) -> Error {
    ServiceFailure::new(NAME, FailureCause::Shape, format!("has no {what} for the {session}."))
        .with_advice("It can take hours to publish a session, and a few it never does.")
        .into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_older_a_session_the_longer_it_is_kept() {
        let scope = Scope::session(1, Timestamp::UNIX_EPOCH);
        let minutes_kept =
            |hours| scope.lifetime(Timestamp::UNIX_EPOCH + SignedDuration::from_hours(hours)).as_secs() / 60;
        assert_eq!([-1, 2, 20, 100].map(minutes_kept), [1, 1, 30, 30 * 24 * 60]);
    }
}
