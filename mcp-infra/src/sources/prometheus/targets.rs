//! Reads targets from the targets API and from the `up` series, which is all that some stores have.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use futures_util::future::join;
use jiff::Timestamp;
use mcp_common::{Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::client::{Prometheus, lacks_the_path};
use super::periods::{self, Condition};
use crate::model::metrics::evaluation::Evaluation;
use crate::model::metrics::period::Period;
use crate::model::metrics::series::Labels;
use crate::model::time::Window;
use crate::model::wording::shortened;

/// The start of an outage is known to the scrape within this, and more roughly before.
const RECENT: Duration = Duration::from_mins(10);
const LONGEST_ERROR: usize = 180;

#[derive(Clone)]
pub(crate) struct Targets {
    pub(crate) prometheus: Prometheus,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    #[serde(deserialize_with = "Option::deserialize")]
    active_targets: Option<Vec<WireTarget>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WireTarget {
    labels: Labels,
    health: String,
    last_error: Option<String>,
    last_scrape: Option<Timestamp>,
}

pub(crate) struct Scraped {
    /// Down first.
    pub targets: Vec<Target>,
    /// How many only the `up` series knows.
    pub unlisted: usize,
    /// Why some may be missing.
    pub gap: Option<Error>,
}

impl Targets {
    pub(crate) fn new(prometheus: &Prometheus) -> Self {
        Self { prometheus: prometheus.clone() }
    }

    /// Both are read, since a store that scrapes can also be sent the samples of other scrapers.
    pub(crate) async fn read(&self, now: Timestamp) -> Result<Scraped> {
        let (listed, up) = join(
            self.prometheus.get::<Listed>(&["targets"], &[("state", "active")]),
            self.prometheus.query("up", Evaluation::At(now)),
        )
        .await;
        // Only a store that has no such API shows, by failing, that there are no targets.
        if let Err(error) = &listed
            && up.as_ref().is_ok_and(|up| up.data.series().is_empty())
            && error.service_failure().is_some()
            && !lacks_the_path(error)
        {
            return Err(error.clone());
        }
        let listing_gap = listed.as_ref().ok().and_then(|listed| listed.require_complete().err());
        let listed: Vec<_> = listed.iter().flat_map(|listed| listed.data.active_targets.iter().flatten()).collect();
        let mut targets: Vec<_> = (listed.iter())
            .map(|target| {
                let health = match target.health.as_str() {
                    "up" => Health::Up,
                    "down" => Health::Down,
                    _ => Health::Unknown,
                };
                Target::new(&target.labels, health, target.last_error.as_deref())
            })
            .collect();
        let gap = match up {
            Err(error) if targets.is_empty() => return Err(error),
            Err(error) => Some(error),
            Ok(up) => {
                let was_scraped = |target: &&WireTarget| target.health == "up" && target.last_scrape.is_some();
                let is_stored = !up.data.series().is_empty() || !listed.iter().any(was_scraped);
                let known: HashSet<_> = listed.iter().map(|target| identity(&target.labels)).collect();
                let others = up.data.series().iter().filter(|series| !known.contains(&identity(&series.labels)));
                targets.extend(others.map(|series| {
                    Target::new(&series.labels, if series.last() == 0.0 { Health::Down } else { Health::Up }, None)
                }));
                let unstored = || Error::service("Prometheus", "lists targets as up, but has no recent sample of any.");
                listing_gap.or(up.require_complete().err()).or_else(|| (!is_stored).then(unstored))
            }
        };
        let unlisted = targets.len() - listed.len();
        targets.sort_by(|a, b| (a.health, &a.job, &a.instance).cmp(&(b.health, &b.job, &b.instance)));
        Ok(Scraped { targets, unlisted, gap })
    }

    /// Whether anything but its own rules gave the store a sample in the five minutes up to `time`.
    pub(crate) async fn has_samples_at(&self, time: Timestamp) -> Result<bool> {
        // Counting every series is slow on a large store, so the likely ones come first.
        for names in ["__name__=~'node_uname_info|node_load1|target_info'", "__name__=~'[^:]+',__name__!~'ALERTS.*'"] {
            let count = self.prometheus.query(&format!("count({{{names}}})"), Evaluation::At(time)).await?;
            if !count.data.series().is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Tells each down target when it went down.
    pub(crate) async fn date_outages(&self, targets: &mut [Target], now: Timestamp) -> Result<()> {
        if targets.iter().all(|target| target.health != Health::Down) {
            return Ok(());
        }
        let found = periods::find(&self.prometheus, Condition::TargetDown, Window::ending_at(now, RECENT)).await?;
        let ongoing: HashMap<_, _> =
            found.periods.iter().filter(|period| period.end.is_none()).map(|p| (identity(&p.labels), p)).collect();
        for target in targets.iter_mut().filter(|target| target.health == Health::Down) {
            target.outage = ongoing.get(&(target.job.as_str(), target.instance.as_str())).copied().cloned();
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Health {
    Down,
    Unknown,
    Up,
}

pub(crate) struct Target {
    pub job: String,
    pub instance: String,
    pub health: Health,
    pub error: Option<String>,
    pub outage: Option<Period>,
}

/// Job and instance.
fn identity(labels: &Labels) -> (&str, &str) {
    (labels.get("job").unwrap_or_default(), labels.get("instance").unwrap_or_default())
}

/// Without the URL that a failed request's error opens with, which would crowd out the cause.
fn cause(error: &str) -> String {
    let is_request = ["Get \"", "error when scraping \""].iter().any(|opening| error.starts_with(opening));
    let cause = error.split_once("\": ").filter(|_| is_request).map_or(error, |(_, cause)| cause);
    shortened(cause, LONGEST_ERROR)
}

impl Target {
    pub(crate) fn new(labels: &Labels, health: Health, error: Option<&str>) -> Self {
        let (job, instance) = identity(labels);
        let error = error.filter(|error| !error.is_empty()).map(cause);
        Self { job: job.to_owned(), instance: instance.to_owned(), health, error, outage: None }
    }

    pub(crate) fn down_since(&self) -> Option<Timestamp> {
        self.outage.as_ref().map(|outage| outage.start)
    }
}
