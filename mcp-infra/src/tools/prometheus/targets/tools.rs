//! `list_scrape_targets`, of the `prometheus` toolset.

use mcp_common::{Answer, Json, Paging, Result, Tool, call, text, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::answer::{Listed, TargetRow, summarise};
use crate::sources::prometheus::targets::Health;
use crate::tools::prometheus::PrometheusTools;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum WantedState {
    All,
    Down,
    Up,
    Unknown,
}

#[derive(Deserialize, JsonSchema)]
struct ListScrapeTargets {
    /// Default all.
    state: Option<WantedState>,
    #[serde(flatten)]
    paging: Paging,
}

impl PrometheusTools {
    pub(in crate::tools::prometheus) fn targets_tools() -> Vec<Tool<Self>> {
        tools![list_scrape_targets]
    }

    /// Lists what Prometheus scrapes, down targets first, each with its error and since when. Use it
    /// when metrics are missing. Example: state="down".
    #[tool]
    async fn list_scrape_targets(&self, Parameters(arguments): Parameters<ListScrapeTargets>) -> Result<Json<Listed>> {
        let now = call::now();
        let mut scraped = self.targets.read(now).await?;
        let undated = self.targets.date_outages(&mut scraped.targets, now).await.err();
        let wanted = match arguments.state {
            None | Some(WantedState::All) => None,
            Some(WantedState::Down) => Some(Health::Down),
            Some(WantedState::Up) => Some(Health::Up),
            Some(WantedState::Unknown) => Some(Health::Unknown),
        };
        let shown = scraped.targets.iter().filter(|target| wanted.is_none_or(|health| health == target.health));
        let unlisted = (scraped.unlisted > 0).then(|| {
            let count = text::count(scraped.unlisted, "target");
            format!("For {count} there is only the `up` series, which does not say why a scrape failed.")
        });
        let incomplete = if scraped.gap.is_some() { "Incomplete: see the notes. " } else { "" };
        Answer::new(
            incomplete.to_owned() + &summarise(&scraped.targets),
            Listed { targets: shown.map(|target| TargetRow::new(target, now)).collect() },
        )
        .notes(unlisted)
        .notes(scraped.gap.map(|error| format!("Targets may be missing: {error}")))
        .notes(undated.map(|error| format!("Since when they are down is not known: {error}")))
        .paged(&arguments.paging, |listed| &mut listed.targets)
    }
}
