//! What `explore_metrics` tells of Loki: the labels of its streams, and their values.

use std::time::Duration;

use mcp_common::{Error, Result, call, text};

use super::answer::masked_values;
use super::search;
use crate::model::time::Window;
use crate::sources::loki::client::Loki;

const PERIOD: Duration = Duration::from_hours(24);

/// The summary, and the names of the labels or the values of `label`, of which `query` keeps some.
pub(super) async fn explore(
    loki: &Loki,
    query: Option<&str>,
    selector: Option<&str>,
    label: Option<&str>,
) -> Result<(String, Vec<String>)> {
    let window = Window::ending_at(call::now(), PERIOD);
    let (found, all) = match (label, selector) {
        (None, Some(_)) => return Err(Error::caller("With `loki`, `metric` is a stream selector and needs `label`.")),
        (None, None) => {
            let names = loki.label_names(window).await?;
            (text::count(names.len(), "label"), names)
        }
        (Some(label), _) => {
            let values = masked_values(label, &loki.label_values(label, selector, window).await?);
            (format!("{} of {}", text::count(values.len(), "value"), text::truncate(label, 80)), values)
        }
    };
    let kept: Vec<_> =
        search::matching(query.unwrap_or_default(), &all, |_| "").into_iter().map(str::to_owned).collect();
    let streams = if selector.is_some() { "The matching streams in Loki" } else { "Loki's streams" };
    let matches = query.map(|query| format!("; \"{}\" matches {}", text::truncate(query, 80), kept.len()));
    Ok((format!("{streams} of the last 24h have {found}{}.", matches.unwrap_or_default()), kept))
}
