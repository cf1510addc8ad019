//! Reads the series to compare, over a period that their history allows.

use std::sync::Arc;

use futures_util::future::try_join_all;
use jiff::Timestamp;
use mcp_common::{Error, Result};

use super::plan::{LeftOut, Periods, Subject};
use crate::model::metrics::series::{QueryResult, Series};
use crate::model::time::Window;
use crate::sources::prometheus::client::{Fetched, Prometheus};
use crate::sources::prometheus::periods::first_sample;

pub(super) struct Loaded {
    pub periods: Periods,
    pub replies: Vec<Arc<Fetched<QueryResult>>>,
    pub left_out: Option<LeftOut>,
    /// Set if that is too late for the period that was asked about.
    pub history_start: Option<Timestamp>,
}

impl Loaded {
    pub(super) fn series(&self) -> impl Iterator<Item = &Series> {
        self.replies.iter().flat_map(|reply| reply.data.series())
    }

    pub(super) fn first_point(&self) -> Option<Timestamp> {
        self.series().filter_map(|series| series.points.first()).map(|point| point.time()).min()
    }
}

pub(super) async fn load(prometheus: &Prometheus, subject: &Subject, periods: Periods) -> Result<Loaded> {
    let loaded = read(prometheus, subject, periods).await?;
    let Some(rough) = loaded.first_point().filter(|first| periods.lacks_baseline(*first)) else { return Ok(loaded) };
    let first = first_sample(prometheus, &subject.presence(), Window::ending_at(rough, periods.step)).await?;
    let history_start = first.or(Some(rough));
    let loaded = match history_start.and_then(|first| periods.fitted_to(first)) {
        Some(fitted) => read(prometheus, subject, fitted).await?,
        None => loaded,
    };
    Ok(Loaded { history_start, ..loaded })
}

async fn read(prometheus: &Prometheus, subject: &Subject, periods: Periods) -> Result<Loaded> {
    let series_counts =
        prometheus.query(&subject.series_counts(), periods.in_outline()).await.map_err(blame_selector)?;
    let plan = subject.plan(series_counts.data.series(), periods);
    let replies = try_join_all(plan.queries.iter().map(|query| prometheus.query(query, periods.in_full()))).await?;
    Ok(Loaded { periods, replies, left_out: plan.left_out, history_start: None })
}

/// Prometheus's error is about a query that the caller never saw.
fn blame_selector(error: Error) -> Error {
    match error {
        Error::Caller(said) => Error::caller(format!(
            "{said}. That query counts the series of `selector`, which should be a narrow selector such as \
             {{job=\"api\"}}, or PromQL that gives an instant vector."
        )),
        other => other,
    }
}
