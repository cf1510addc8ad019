//! The `results` toolset: a season's calendar, and any session's classification.

mod classification;
mod prompt;
mod schedule;

use std::time::Duration;

use mcp_common::{Resource, Toolset};
use serde_json::json;

use crate::sources::history::{self, History};
use crate::sources::openf1::OpenF1;
use crate::tools::sessions::completion;

const NAME: &str = "results";

struct ResultTools {
    openf1: OpenF1,
    history: History,
}

pub(super) fn toolset(openf1: OpenF1, history: History) -> Toolset {
    let tools = ResultTools { openf1, history: history.clone() };
    Toolset::new(NAME, tools, [ResultTools::schedule, ResultTools::classification])
        .with_prompt(prompt::race_debrief(&history))
        .with_resource(race_result(&history))
        .with_check(history::SOURCE, history, History::check_jolpica)
}

fn race_result(history: &History) -> Resource {
    let description = "The classification of a Grand Prix, from 1950. The round is a number or a name.";
    Resource::new("f1://{year}/{round}/results", "race_results", description, "get_results")
        .arguments(|variables| json!({"year": variables.get("year"), "grand_prix": variables.get("round")}))
        .completing("year", completion::years())
        .completing("round", completion::rounds(history))
        // The stewards can change a result for hours after the flag.
        .fresh_for(Duration::from_mins(10))
}
