//! The prompt `teammate_battle`. Before OpenF1's timing, the steps that need it are left out.

use mcp_common::{Arguments, Prompt, Result};

use crate::sources::history::History;
use crate::tools::sessions::completion;
use crate::tools::sessions::prompts::{SESSION, call, is_timed, routine};

pub(super) fn teammate_battle(history: &History) -> Prompt {
    let description = "A driver against their teammate, over a season or one weekend.";
    Prompt::new("teammate_battle", "Teammate battle", description, |args| async move { battle(&args) })
        .required("year", "Season, such as 2024.")
        .required("driver", "Name or three-letter code.")
        .optional("grand_prix", "A weekend to look at closely. Default: only the season.")
        .completing("year", completion::years())
        .completing("driver", completion::drivers(history))
        .completing("grand_prix", completion::grands_prix(history))
}

fn battle(args: &Arguments) -> Result<String> {
    let is_timed = is_timed(args)?;
    let mut steps = vec![call("get_career", args, &["year", "driver"], "")];
    let mut report = "Then say who had the better season: in qualifying, in races and on points.".to_owned();
    if args.get("grand_prix").is_some() {
        let (tool, chart) = if is_timed { ("compare_drivers", ", chart=true") } else { ("get_results", "") };
        steps.extend(
            ["qualifying", "race"].map(|session| call(tool, args, SESSION, &format!("session=\"{session}\"{chart}"))),
        );
        report += " Say how that weekend went between them, and whether it was typical.";
    }
    Ok(routine("Compare a Formula 1 driver with their teammate.", &steps, &report))
}
