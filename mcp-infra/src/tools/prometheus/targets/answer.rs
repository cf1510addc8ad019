//! The rows and the summary of `list_scrape_targets`.

use std::collections::HashSet;

use jiff::Timestamp;
use mcp_common::Table;
use mcp_common::duration::{self, whole_second};
use mcp_common::text::{self, some_of};
use schemars::JsonSchema;
use serde::Serialize;

use crate::model::metrics::period::Period;
use crate::sources::prometheus::targets::{Health, Target};

const MOST_NAMED: usize = 3;

#[derive(Serialize, JsonSchema)]
pub(super) struct TargetRow {
    job: String,
    instance: String,
    state: Health,
    down_since: Option<String>,
    down_for: Option<String>,
    error: Option<String>,
}

impl TargetRow {
    pub(super) fn new(target: &Target, now: Timestamp) -> Self {
        let length = |outage: &Period| {
            let over = if outage.began_earlier { "over " } else { "" };
            format!("{over}{}", duration::describe(outage.length(whole_second(now))))
        };
        Self {
            job: target.job.clone(),
            instance: target.instance.clone(),
            state: target.health,
            down_since: target.down_since().map(|since| since.to_string()),
            down_for: target.outage.as_ref().map(length),
            error: target.error.clone(),
        }
    }
}

pub(super) fn summarise(targets: &[Target]) -> String {
    let having = |health| targets.iter().filter(move |target| target.health == health);
    let (down, unknown, up) =
        (having(Health::Down).count(), having(Health::Unknown).count(), having(Health::Up).count());
    let jobs = targets.iter().map(|target| &target.job).collect::<HashSet<_>>().len();
    let all = format!("{} in {}", text::count(targets.len(), "target"), text::count(jobs, "job"));
    let named = some_of(having(Health::Down).map(|target| format!("{} ({})", target.instance, target.job)), MOST_NAMED);
    let waiting = if unknown > 0 { format!(", {unknown} not scraped yet") } else { String::new() };
    match (targets.len(), down) {
        (0, _) => "Prometheus lists no targets and has no current `up` series: nothing is being scraped.".to_owned(),
        (_, 0) => format!("{all}: none down, {up} up{waiting}."),
        _ => format!("{all}: {down} down, {up} up{waiting}. Down: {named}."),
    }
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Listed {
    pub targets: Table<TargetRow>,
}
