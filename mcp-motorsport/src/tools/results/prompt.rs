//! The prompt `race_debrief`. Before OpenF1's timing, the steps that need it are left out.

use mcp_common::{Arguments, Prompt, Result};

use crate::sources::history::History;
use crate::tools::sessions::completion;
use crate::tools::sessions::prompts::{SESSION, call, is_timed, routine};

pub(super) fn race_debrief(history: &History) -> Prompt {
    let description = "How a Grand Prix was won: result, turning points, strategy and pace.";
    Prompt::new("race_debrief", "Race debrief", description, |args| async move { debrief(&args) })
        .optional("year", "Season. Default: the latest.")
        .optional("grand_prix", "Name, country, circuit or round. Default: the latest finished.")
        .optional("driver", "A driver to follow. Default: the whole field.")
        .completing("year", completion::years())
        .completing("grand_prix", completion::grands_prix(history))
        .completing("driver", completion::drivers(history))
}

fn debrief(args: &Arguments) -> Result<String> {
    let mut steps = vec![call("get_results", args, SESSION, "")];
    let report = if is_timed(args)? {
        steps.extend(["get_race_story", "get_tyre_strategy"].map(|tool| call(tool, args, SESSION, "chart=true")));
        steps.push(call("rank_drivers", args, SESSION, "by=\"race_pace\""));
        "the result; the moments that decided it; which strategy worked; who had the pace"
    } else {
        steps.push(call("get_results", args, SESSION, "session=\"qualifying\""));
        "the result; who gained or lost most from the grid; who retired"
    };
    let focus = if args.get("driver").is_some() { ", following that driver's race" } else { "" };
    Ok(routine("Debrief a Formula 1 race.", &steps, &format!("Then write a short debrief{focus}: {report}.")))
}
