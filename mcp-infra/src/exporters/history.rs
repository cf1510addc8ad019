//! When the rules' conditions held.

use std::collections::HashMap;
use std::time::Duration;

use jiff::Timestamp;
use mcp_common::Result;

use super::client::{Exporters, Partly, RULES_IN_ONE_QUERY, by_rule, grouped, matchers_for};
use super::hit::{Hit, own_labels};
use super::rule::LiveRule;
use crate::periods::{split, steps_over};
use crate::prometheus::evaluation::{Evaluation, Range};
use crate::prometheus::rewrite::narrowed;
use crate::prometheus::union::Parts;
use crate::time::Window;

/// Finer steps than a usual scrape interval would only cost more.
const FINEST_STEP: Duration = Duration::from_secs(30);
/// A fault's start is looked for this far back, in these steps, and then further.
const LOOK_BACK: [(Duration, Duration); 2] =
    [(Duration::from_hours(12), Duration::from_mins(1)), (Duration::from_hours(31 * 24), Duration::from_hours(1))];

impl Exporters {
    /// The faults that ended within `window`.
    pub(super) async fn ended<'a>(&self, rules: &'a [LiveRule], window: Window) -> Result<Partly<Vec<Hit<'a>>>> {
        let range = steps_over(window);
        let range = Range { step: range.step.max(FINEST_STEP), ..range }.ending_on_a_step();
        let with_periods = rules.iter().enumerate().filter(|(_, live)| live.rule.has_periods);
        let queries: Vec<_> = with_periods.map(|(rule, live)| (rule.to_string(), live.held(range.step))).collect();
        let parts = Parts::ask(&self.prometheus, &queries, RULES_IN_ONE_QUERY, Evaluation::Over(range)).await?;
        let periods = by_rule(&parts, rules).flat_map(|(rule, live, series)| {
            let ended = split(series, range).filter(|period| period.end.is_some_and(|end| end >= window.start));
            ended.map(move |period| Hit::past(rule, live, period))
        });
        Ok(Partly { found: periods.collect(), gap: parts.require_whole().err() })
    }

    /// Tells each fault that holds at `at` when it began.
    pub(super) async fn date(&self, hits: &mut [Hit<'_>], rules: &[LiveRule], at: Timestamp) -> Result<()> {
        let mut end = at;
        for (length, step) in LOOK_BACK {
            // On round times, so that a start is the same however often it is asked for.
            let seconds = i64::try_from(step.as_secs()).unwrap_or(i64::MAX);
            let round_end = Timestamp::from_second(end.as_second() / seconds * seconds).unwrap_or(end);
            let range = Range { window: Window::ending_at(round_end, length), step };
            let is_first = end == at;
            let is_undated = |hit: &Hit| {
                hit.live.rule.has_periods
                    && (is_first
                        || hit.period.as_ref().is_some_and(|period| period.began_earlier && period.start <= end))
            };
            let mut queries = Vec::new();
            for (rule, mut group) in grouped(hits) {
                group.retain(|hit| is_undated(hit));
                let Some(live) = group.first().map(|hit| hit.live) else { continue };
                let instances = matchers_for(&group, |label| label == "instance");
                queries.push((rule.to_string(), narrowed(&format!("({}) * 0 + time()", live.condition()), &instances)));
                queries.push((format!("{rule} known"), narrowed("count by (instance) (up)", &instances)));
            }
            let parts = Parts::ask(&self.prometheus, &queries, RULES_IN_ONE_QUERY, Evaluation::Over(range)).await?;
            let mut ongoing: HashMap<_, _> = by_rule(&parts, rules)
                .filter_map(|(rule, _, series)| {
                    Some((
                        (rule, own_labels(&series.labels)),
                        split(series, range).find(|period| period.end.is_none())?,
                    ))
                })
                .collect();
            let first_scrapes: HashMap<_, _> = (parts.all().filter(|(name, _)| name.ends_with("known")))
                .filter_map(|(_, up)| Some((up.label("instance"), up.points.first()?.time())))
                .collect();
            for hit in hits.iter_mut().filter(|hit| is_undated(hit)) {
                if let Some(mut period) = ongoing.remove(&(hit.rule, hit.labels.clone())) {
                    // What was so at a target's first scrape may have been so for long.
                    period.began_earlier |=
                        first_scrapes.get(hit.instance()).is_some_and(|first| period.start <= *first);
                    hit.period = Some(period);
                }
            }
            end = range.window.start;
        }
        Ok(())
    }
}
