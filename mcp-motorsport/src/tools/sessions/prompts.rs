//! The wording that the prompts share: a list of tool calls, and the rules for using their answers.

use mcp_common::{Arguments, Result};

use super::completion;
use crate::analysis::sessions::FIRST_TIMED_YEAR;
use crate::model::grand_prix::read_event;

/// The arguments that every tool about one session shares with the prompts.
pub(crate) const SESSION: &[&str] = &["year", "grand_prix", "driver"];
const RULES: &str = "Skip a tool that you do not have. Take every figure from the answers, say what each gap rests on, and \
                     pass on their notes. The data gives no causes, so do not guess at any.";

/// The year may be part of the Grand Prix's name: "Monaco 1996".
pub(crate) fn is_timed(args: &Arguments) -> Result<bool> {
    let (year, _) = read_event(args.get("grand_prix"), completion::year(args)?)?;
    Ok(year.is_none_or(|year| year >= FIRST_TIMED_YEAR))
}

pub(crate) fn call(tool: &str, args: &Arguments, names: &[&str], fixed: &str) -> String {
    let given = args.pairs(names);
    let separator = if given.is_empty() || fixed.is_empty() { "" } else { ", " };
    format!("- {tool}({given}{separator}{fixed})")
}

pub(crate) fn routine(task: &str, steps: &[String], report: &str) -> String {
    format!("{task} Make these calls, which do not depend on each other:\n{}\n{report} {RULES}", steps.join("\n"))
}
