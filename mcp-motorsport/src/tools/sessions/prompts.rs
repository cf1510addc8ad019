//! What each prompt asks the model to do. Before OpenF1's timing, the steps that need it are left out.

use mcp_common::{Arguments, Prompt, Result};

use super::completion;
use crate::analysis::sessions::FIRST_TIMED_YEAR;
use crate::model::grand_prix::read_event;
use crate::sources::history::History;

/// The arguments that every tool about one session shares with the prompts.
const SESSION: &[&str] = &["year", "grand_prix", "driver"];
const RULES: &str = "Skip a tool that you do not have. Take every figure from the answers, say what each gap rests on, and \
                     pass on their notes. The data gives no causes, so do not guess at any.";

pub(crate) fn race_debrief(history: &History) -> Prompt {
    let description = "How a Grand Prix was won: result, turning points, strategy and pace.";
    Prompt::new("race_debrief", "Race debrief", description, |args| async move { debrief(&args) })
        .optional("year", "Season. Default: the latest.")
        .optional("grand_prix", "Name, country, circuit or round. Default: the latest finished.")
        .optional("driver", "A driver to follow. Default: the whole field.")
        .completing("year", completion::years())
        .completing("grand_prix", completion::grands_prix(history))
        .completing("driver", completion::drivers(history))
}

pub(crate) fn teammate_battle(history: &History) -> Prompt {
    let description = "A driver against their teammate, over a season or one weekend.";
    Prompt::new("teammate_battle", "Teammate battle", description, |args| async move { battle(&args) })
        .required("year", "Season, such as 2024.")
        .required("driver", "Name or three-letter code.")
        .optional("grand_prix", "A weekend to look at closely. Default: only the season.")
        .completing("year", completion::years())
        .completing("driver", completion::drivers(history))
        .completing("grand_prix", completion::grands_prix(history))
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

/// The year may be part of the Grand Prix's name: "Monaco 1996".
fn is_timed(args: &Arguments) -> Result<bool> {
    let (year, _) = read_event(args.get("grand_prix"), completion::year(args)?)?;
    Ok(year.is_none_or(|year| year >= FIRST_TIMED_YEAR))
}

fn call(tool: &str, args: &Arguments, names: &[&str], fixed: &str) -> String {
    let given = args.pairs(names);
    let separator = if given.is_empty() || fixed.is_empty() { "" } else { ", " };
    format!("- {tool}({given}{separator}{fixed})")
}

fn routine(task: &str, steps: &[String], report: &str) -> String {
    format!("{task} Make these calls, which do not depend on each other:\n{}\n{report} {RULES}", steps.join("\n"))
}
