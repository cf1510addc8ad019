//! Asks the rules that a store has series for. The number of queries does not depend on the number of hosts.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Duration;

use jiff::Timestamp;
use mcp_common::{Error, Result};

use super::hit::Hit;
use crate::model::exporters::live_rule::LiveRule;
use crate::model::host::concerns::Concern;
use crate::model::metrics::evaluation::Evaluation;
use crate::model::metrics::rewrite::narrowed;
use crate::model::metrics::series::{NAME_LABEL, Series, one_of};
use crate::model::survey::Severity;
use crate::model::thresholds::Thresholds;
use crate::model::time::Window;
use crate::sources::prometheus::client::Prometheus;
use crate::sources::prometheus::union::Parts;

/// So that a store with several cores uses them.
pub(super) const RULES_IN_ONE_QUERY: usize = 16;
/// A longer list of what to ask about is left out, and the query asks about all.
const LONGEST_MATCHER: usize = 1000;
/// A series counts for five minutes after its last sample.
const LOOK_BACK: Duration = Duration::from_mins(5);
const CONFIRMED: &str = "confirmed";

#[derive(Clone)]
pub(crate) struct Exporters {
    pub(crate) prometheus: Prometheus,
}

/// What came of several queries, and why some of it may be missing.
pub(crate) struct Partly<T> {
    pub found: T,
    pub gap: Option<Error>,
}

impl Exporters {
    pub(crate) fn new(prometheus: &Prometheus) -> Self {
        Self { prometheus: prometheus.clone() }
    }

    /// The faults of the series that fit `matcher`, and what among them cannot be judged.
    pub(crate) async fn of_host(
        &self,
        matcher: &str,
        now: Timestamp,
        thresholds: &Thresholds,
    ) -> Result<(Vec<Concern>, Vec<String>)> {
        let rules = self.live_rules(Window { start: now, end: now }, thresholds).await?;
        let Partly { found: mut hits, gap } = self.hits(&rules.found, matcher, now).await?;
        if let Some(error) = rules.gap.or(gap).or(self.complete(&mut hits, now).await?) {
            return Err(error);
        }
        let (unjudged, faults): (Vec<_>, _) =
            hits.iter().map(Hit::concern).partition(|concern| concern.severity == Severity::Info);
        Ok((faults, unjudged.iter().map(Concern::clause).collect()))
    }

    pub(crate) async fn live_rules(&self, window: Window, thresholds: &Thresholds) -> Result<Partly<Vec<LiveRule>>> {
        let window = Window::ending_at(window.end, window.length() + LOOK_BACK);
        let metrics = self.prometheus.label_values_within(NAME_LABEL, &[], Some(window)).await?;
        Ok(Partly { found: LiveRule::all(&metrics.data, thresholds), gap: metrics.require_complete().err() })
    }

    pub(crate) async fn hits<'a>(
        &self,
        rules: &'a [LiveRule],
        matcher: &str,
        at: Timestamp,
    ) -> Result<Partly<Vec<Hit<'a>>>> {
        let queries =
            rules.iter().enumerate().map(|(rule, live)| (rule.to_string(), narrowed(&live.condition(), matcher)));
        let parts =
            Parts::ask(&self.prometheus, &queries.collect::<Vec<_>>(), RULES_IN_ONE_QUERY, Evaluation::At(at)).await?;
        let found = by_rule(&parts, rules).map(|(rule, live, series)| Hit::present(rule, live, series)).collect();
        Ok(Partly { found, gap: parts.require_complete().err() })
    }

    /// Adds their details, and drops those that their rule's confirmation does not find. Gives the gap, if any.
    pub(crate) async fn complete(&self, hits: &mut Vec<Hit<'_>>, at: Timestamp) -> Result<Option<Error>> {
        let mut queries = Vec::new();
        for (rule, group) in grouped(&*hits) {
            let (live, matchers) = (group[0].live, matchers_for(&group, |_| true));
            let confirmation = live.rule.confirmation.map(|query| (CONFIRMED, query));
            for (name, query) in live.rule.details.iter().copied().chain(confirmation) {
                queries.push((format!("{rule} {name}"), narrowed(&live.filled(query), &matchers)));
            }
        }
        let parts = Parts::ask(&self.prometheus, &queries, RULES_IN_ONE_QUERY, Evaluation::At(at)).await?;
        let mut indexes = HashMap::new();
        hits.retain_mut(|hit| {
            let (rule, names): (_, Vec<_>) = (hit.live.rule, hit.identity().map(|(name, _)| name).collect());
            let identity: Vec<_> = hit.identity().map(|(_, value)| value.to_owned()).collect();
            let mut find = |hit: &Hit, name: &str| {
                let part = format!("{} {name}", hit.rule);
                let index =
                    indexes.entry((part.clone(), names.clone())).or_insert_with(|| index(&parts, &part, &names));
                index.get(&identity)?.iter().copied().find(|series| hit.agrees_with(series))
            };
            for (name, _) in rule.details {
                if let Some(series) = find(hit, name) {
                    hit.add_detail(name, series);
                }
            }
            rule.confirmation.is_none() || find(hit, CONFIRMED).is_some()
        });
        Ok(parts.require_complete().err())
    }
}

/// The series of one query, by their values of some labels.
fn index<'a>(parts: &'a Parts, part: &str, labels: &[&str]) -> HashMap<Vec<String>, Vec<&'a Series>> {
    let mut index = HashMap::<_, Vec<_>>::new();
    for (_, series) in parts.all().filter(|(name, _)| *name == part) {
        index.entry(labels.iter().map(|name| series.label(name).to_owned()).collect()).or_default().push(series);
    }
    index
}

/// The series of queries that are named by their rule's place.
pub(super) fn by_rule<'p, 'r>(
    parts: &'p Parts,
    rules: &'r [LiveRule],
) -> impl Iterator<Item = (usize, &'r LiveRule, &'p Series)> {
    parts.all().filter_map(|(name, series)| {
        let rule = name.parse().ok()?;
        Some((rule, rules.get(rule)?, series))
    })
}

pub(super) fn grouped<'h, 'r>(hits: impl IntoIterator<Item = &'h Hit<'r>>) -> BTreeMap<usize, Vec<&'h Hit<'r>>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for hit in hits {
        groups.entry(hit.rule).or_default().push(hit);
    }
    groups
}

/// Matchers that all of `hits` fit, on those of their identifying labels that are wanted.
pub(super) fn matchers_for(hits: &[&Hit], is_wanted: impl Fn(&str) -> bool) -> String {
    let names: BTreeSet<_> = hits.iter().flat_map(|hit| hit.identity()).map(|(name, _)| name).collect();
    let matcher =
        |name| one_of(name, hits.iter().map(|hit| hit.labels.get(name).unwrap_or_default()).collect::<BTreeSet<_>>());
    let matchers = names.into_iter().filter(|name| is_wanted(name)).map(matcher);
    matchers.filter(|matcher| matcher.len() <= LONGEST_MATCHER).collect::<Vec<_>>().join(",")
}
