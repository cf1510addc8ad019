//! When the rules' conditions held.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use futures_util::future::try_join_all;
use jiff::Timestamp;
use mcp_common::Result;

use super::client::{Exporters, Partly, RULES_IN_ONE_QUERY, by_rule, grouped, matchers_for};
use super::hit::{Hit, own_labels};
use crate::model::exporters::live_rule::LiveRule;
use crate::model::metrics::evaluation::{Evaluation, Range};
use crate::model::metrics::period::{Period, split, steps_over};
use crate::model::metrics::rewrite::narrowed;
use crate::model::time::Window;
use crate::sources::prometheus::periods::precision_note;
use crate::sources::prometheus::union::Parts;

/// Finer steps than a usual scrape interval would only cost more.
const FINEST_STEP: Duration = Duration::from_secs(30);
const MINUTE: Duration = Duration::from_mins(1);
const HOUR: Duration = Duration::from_hours(1);
/// A fault's start is looked for by the minute this far back.
const RECENT: Duration = Duration::from_hours(12);
/// And by the hour this far back.
const LONGEST_LOOK_BACK: Duration = Duration::from_hours(31 * 24);
/// Of the hours in which older faults began, this many are read again by the minute. Each costs a query.
const MOST_HOURS_REREAD: usize = 10;

impl Exporters {
    /// The faults that ended within `window`.
    pub(crate) async fn ended<'a>(&self, rules: &'a [LiveRule], window: Window) -> Result<Partly<Vec<Hit<'a>>>> {
        let range = steps_over(window);
        let range = Range { step: range.step.max(FINEST_STEP), ..range }.ending_on_a_step();
        let with_periods = rules.iter().enumerate().filter(|(_, live)| live.rule.has_periods);
        let queries: Vec<_> = with_periods.map(|(rule, live)| (rule.to_string(), live.held(range.step))).collect();
        let parts = Parts::ask(&self.prometheus, &queries, RULES_IN_ONE_QUERY, Evaluation::Over(range)).await?;
        let periods = by_rule(&parts, rules).flat_map(|(rule, live, series)| {
            let ended = split(series, range).filter(|period| period.end.is_some_and(|end| end >= window.start));
            ended.map(move |period| Hit::past(rule, live, period))
        });
        Ok(Partly { found: periods.collect(), gap: parts.require_complete().err() })
    }

    /// Tells each fault that holds at `at` when it began.
    pub(crate) async fn date(&self, hits: &mut [Hit<'_>], rules: &[LiveRule], at: Timestamp) -> Result<()> {
        let recent = round_steps(at, RECENT, MINUTE);
        self.date_within(recent, hits.iter_mut().filter(|hit| hit.live.rule.has_periods).collect(), rules).await?;

        let is_older = |period: &Period| period.began_earlier && period.start <= recent.window.start;
        let older = hits.iter_mut().filter(|hit| hit.period.as_ref().is_some_and(is_older));
        // An hour more, so that rounding leaves no gap before the recent steps.
        let end = recent.window.start.checked_add(HOUR).unwrap_or(at);
        self.date_within(round_steps(end, LONGEST_LOOK_BACK, HOUR), older.collect(), rules).await?;

        let mut by_hour = BTreeMap::<_, Vec<_>>::new();
        for hit in hits {
            if let Some(period) = hit.period.as_ref().filter(|period| period.step == HOUR && !period.began_earlier) {
                by_hour.entry(period.start).or_default().push(hit);
            }
        }
        let mut looks = Vec::new();
        for (hour, hits) in by_hour.into_iter().rev().take(MOST_HOURS_REREAD) {
            looks.push(self.date_within(round_steps(hour, HOUR, MINUTE), hits, rules));
        }
        try_join_all(looks).await.map(drop)
    }

    /// Gives each of `hits` the period that reaches the end of `range`, if it has one.
    async fn date_within(&self, range: Range, hits: Vec<&mut Hit<'_>>, rules: &[LiveRule]) -> Result<()> {
        let mut queries = Vec::new();
        for (rule, group) in grouped(hits.iter().map(|hit| &**hit)) {
            let (condition, instances) = (group[0].live.condition(), matchers_for(&group, |label| label == "instance"));
            queries.push((rule.to_string(), narrowed(&format!("({condition}) * 0 + time()"), &instances)));
            queries.push((format!("{rule} known"), narrowed("count by (instance) (up)", &instances)));
        }
        let parts = Parts::ask(&self.prometheus, &queries, RULES_IN_ONE_QUERY, Evaluation::Over(range)).await?;
        let mut ongoing: HashMap<_, _> = by_rule(&parts, rules)
            .filter_map(|(rule, _, series)| {
                Some(((rule, own_labels(&series.labels)), split(series, range).find(|period| period.end.is_none())?))
            })
            .collect();
        let first_scrapes: HashMap<_, _> = (parts.all().filter(|(name, _)| name.ends_with("known")))
            .filter_map(|(_, up)| Some((up.label("instance"), up.points.first()?.time())))
            .collect();
        for hit in hits {
            if let Some(mut period) = ongoing.remove(&(hit.rule, hit.labels.clone())) {
                // What was so at a target's first scrape may have been so for long.
                period.began_earlier |= first_scrapes.get(hit.instance()).is_some_and(|first| period.start <= *first);
                hit.period = Some(period);
            }
        }
        Ok(())
    }
}

/// For the faults whose hour was not read again.
pub(crate) fn rough_starts_note(hits: &[Hit]) -> Option<String> {
    let dated = hits.iter().filter_map(|hit| hit.period.as_ref());
    precision_note("some old faults", dated.filter(|period| period.step == HOUR && !period.began_earlier))
}

/// On round times, so that a start is the same however often it is asked for.
fn round_steps(end: Timestamp, length: Duration, step: Duration) -> Range {
    let seconds = i64::try_from(step.as_secs()).unwrap_or(i64::MAX);
    let round_end = Timestamp::from_second(end.as_second() / seconds * seconds).unwrap_or(end);
    Range { window: Window::ending_at(round_end, length), step }
}
