//! The stewards' cases, as events.

use mcp_common::text;
use mcp_common::text::capitalised;

use super::event::{Event, What};
use super::facts::Facts;
use crate::laps::stewards::{Case, Verdict};

pub(super) fn names(case: &Case, facts: &Facts) -> String {
    text::list(case.cars.iter().map(|&car| facts.name(car)))
}

/// "turn 6 incident involving Alonso and Russell (impeding)".
pub(super) fn subject(case: &Case, facts: &Facts) -> String {
    let incident = case.incident.as_deref().unwrap_or("incident");
    let reason = case.reason.as_deref().unwrap_or("no offence named");
    format!("{incident} involving {} ({reason})", names(case, facts))
}

pub(super) fn event(case: &Case, facts: &Facts) -> Event {
    let who = names(case, facts);
    let why = case.reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
    let (what, text) = match &case.verdict {
        Verdict::Penalty { name, withdrawn: true, .. } => (What::Notice, format!("{who}'s {name} was withdrawn")),
        Verdict::Penalty { name, served, .. } => {
            (What::Penalty, format!("{name} for {who}{why}{}", if *served { ", served" } else { "" }))
        }
        Verdict::Warning(name) => (What::Warning, format!("{name} for {who}{why}")),
        Verdict::Open { .. } => (What::Investigation, format!("{}: no verdict on record", subject(case, facts))),
        Verdict::NoFurtherAction => (What::Investigation, format!("{}: no further action", subject(case, facts))),
    };
    let others = text::list(case.others.iter().map(|&car| facts.name(car)));
    let text = if others.is_empty() { text } else { format!("{text}, after an incident with {others}") };
    facts.event(what, case.at, case.lap, capitalised(&text)).about(case.cars.iter().chain(&case.others).copied())
}
