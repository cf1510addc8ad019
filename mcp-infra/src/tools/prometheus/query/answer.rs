//! The answer of `query_prometheus`, cut into pages.

use jiff::Timestamp;
use mcp_common::chart::Chart;
use mcp_common::{Answer, Paging, Result, Source};

use crate::model::metrics::summary::{Figures, Summary};

/// A range a little over the usual size is sent whole: a few more rows cost less than a second call.
const MOST_UNPAGED_CHARS: usize = 3900;
const MOST_UNPAGED_SERIES: usize = 24;

pub(super) async fn paged(
    summary: Summary,
    chart: Option<Chart>,
    link: Option<String>,
    now: Timestamp,
    paging: &Paging,
) -> Result<Answer<Figures>> {
    let Summary { text, figures, notes } = summary;
    let (has_points, has_series) = (!figures.points.is_empty(), !figures.series.is_empty());
    let is_nearly_one_page = (1..=MOST_UNPAGED_SERIES).contains(&figures.series.len())
        && serde_json::to_string(&(&text, &figures, &notes, &link)).is_ok_and(|json| json.len() <= MOST_UNPAGED_CHARS);
    let mut answer = Answer::new(text, figures).notes(notes).as_of(now).with_chart(chart).await;
    if let Some(link) = link {
        answer = answer.source(Source::new("Prometheus").link(link));
    }
    if has_points {
        answer.paged_whole(paging, |figures| &mut figures.points)
    } else if is_nearly_one_page {
        answer.paged_whole(paging, |figures| &mut figures.series)
    } else if has_series {
        answer.paged(paging, |figures| &mut figures.series)
    } else {
        answer.paged(paging, |figures| &mut figures.values)
    }
}
