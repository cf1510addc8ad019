//! The sentences that say what is due, and how sure that is.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use mcp_common::text::{count, list};

use super::engine::{Due, Engine};
use super::period::Period;
use super::question::{Listed, Question};
use super::taxpayer::Taxpayer;
use crate::model::dates::with_weekday;

const DAYS_IN_SUMMARY: usize = 8;
const CONDITIONS_IN_SUMMARY: usize = 6;

pub(super) fn summary(engine: Engine, question: &Question, listed: &[Listed]) -> String {
    let due = match listed {
        [] => nothing_due(engine, question),
        [only] => one_return(only),
        _ => overview(question, listed),
    };
    [vec![due], just_after(question, &question.just_after(engine))].concat().join(" ")
}

fn one_return(entry: &Listed) -> String {
    let due = &entry.due;
    let moved = (due.deadline != due.nominal).then(|| format!(", moved from {}", with_weekday(due.nominal)));
    let deadline = format!(
        "Modelo {} for {} is due on {} ({}{}).",
        due.form.model,
        due.declared(),
        with_weekday(due.deadline),
        due.deadline_is(),
        moved.unwrap_or_default()
    );
    let debit = due.debit.map(|debit| format!("To pay by direct debit, file by {debit} ({}).", due.debit_is()));
    let applies = entry.applies().map(|applies| format!("It applies {applies}."));
    [Some(deadline), debit, applies].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Returns by how sure it is that this taxpayer files them.
#[derive(Default)]
struct Certainty<'a> {
    sure: Vec<&'a Listed>,
    /// The form is due, but whether monthly or quarterly is open.
    by_volume: Vec<&'a Listed>,
    conditional: Vec<&'a Listed>,
}

impl<'a> Certainty<'a> {
    fn of(taxpayer: &Taxpayer, listed: &'a [Listed]) -> Self {
        let mut groups = Self::default();
        for entry in listed {
            if entry.condition.is_none() || !taxpayer.is_described() {
                groups.sure.push(entry);
            } else if taxpayer.has_any(entry.due.form.certain_with.as_slice()) {
                groups.by_volume.push(entry);
            } else {
                groups.conditional.push(entry);
            }
        }
        groups
    }
}

fn overview(question: &Question, listed: &[Listed]) -> String {
    let Certainty { sure, by_volume, conditional } = Certainty::of(&question.taxpayer, listed);
    let scope = scope(question);
    let (opening, volume_lead) = match (sure.is_empty(), by_volume.is_empty()) {
        (false, _) => {
            (Some(format!("{} due {scope}. {}.", count(sure.len(), "return"), by_day(&sure))), "Also due".to_owned())
        }
        (true, is_all_open) => (is_all_open.then(|| format!("No return is certain {scope}.")), format!("Due {scope}")),
    };
    let conditions = by_condition(&conditional);
    let conditions = if !conditions.is_empty() && (sure.is_empty() || conditions.len() <= CONDITIONS_IN_SUMMARY) {
        Some(format!("Only under a condition: {}.", conditions.join("; ")))
    } else {
        in_brief("Only under a condition", &conditional)
    };
    let by_volume = in_brief(&format!("{volume_lead}, monthly or quarterly by volume"), &by_volume);
    [opening, by_volume, conditions].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Sentences on the returns that the range narrowly leaves out.
fn just_after(question: &Question, listed: &[Listed]) -> Vec<String> {
    let Some(last) = listed.last() else { return Vec::new() };
    let Certainty { sure, by_volume, conditional } = Certainty::of(&question.taxpayer, listed);
    let mut cut_offs: BTreeMap<(Date, &str), BTreeSet<&str>> = BTreeMap::new();
    for Listed { due, .. } in listed {
        if let Some(day) = due.debit {
            cut_offs.entry((day, due.debit_is())).or_default().insert(&due.form.model);
        }
    }
    let due = [
        (!sure.is_empty()).then(|| format!("Due just after the range, on {}.", by_day(&sure))),
        in_brief("Just after the range, monthly or quarterly by volume", &by_volume),
        in_brief("Just after the range and only under a condition", &conditional),
    ];
    let cut_offs = cut_offs
        .into_iter()
        .map(|((day, status), models)| format!("To pay {} by direct debit, file by {day} ({status}).", list(models)));
    let how_to_list = format!("`date_to` {} lists them.", last.due.deadline);
    due.into_iter().flatten().chain(cut_offs).chain([how_to_list]).collect()
}

fn in_brief(lead: &str, listed: &[&Listed]) -> Option<String> {
    let models: BTreeSet<&str> = listed.iter().map(|entry| entry.due.form.model.as_str()).collect();
    listed.first().map(|first| format!("{lead}, the first on {}: {}.", first.due.deadline, list(models)))
}

/// "303 if you let business premises (4 returns, the first on 2027-02-01, published)", once for each form.
fn by_condition(listed: &[&Listed]) -> Vec<String> {
    let mut forms: BTreeMap<(&str, &str), (Due, usize)> = BTreeMap::new();
    for Listed { due, condition } in listed.iter().copied() {
        forms.entry((due.form.model.as_str(), condition.unwrap_or_default())).or_insert((*due, 0)).1 += 1;
    }
    let phrases = forms.into_iter().map(|((model, condition), (first, returns))| {
        let several = if returns > 1 { format!("{returns} returns, the first on ") } else { String::new() };
        format!("{model} if {condition} ({several}{}, {})", first.deadline, first.deadline_is())
    });
    phrases.collect()
}

/// "2026-04-20: 130, 303 (1T 2026); 2026-06-30: 100 (2025)".
fn by_day(listed: &[&Listed]) -> String {
    let days: Vec<&[&Listed]> = listed.chunk_by(|a, b| a.due.deadline == b.due.deadline).collect();
    let of_day = |day: &&[&Listed]| {
        let mut periods: BTreeMap<(i16, Period), (String, Vec<&str>)> = BTreeMap::new();
        for Listed { due, .. } in day.iter().copied() {
            periods.entry((due.year, due.period)).or_insert_with(|| (due.declared(), vec![])).1.push(&due.form.model);
        }
        let periods = periods.values().map(|(declared, models)| format!("{} ({declared})", models.join(", ")));
        let statuses: BTreeSet<&str> = day.iter().map(|entry| entry.due.deadline_is()).collect();
        let status = statuses.first().filter(|_| statuses.len() == 1).unwrap_or(&"partly computed");
        format!("{} ({status}): {}", day[0].due.deadline, periods.collect::<Vec<_>>().join(", "))
    };
    let mut parts: Vec<String> = days.iter().take(DAYS_IN_SUMMARY).map(of_day).collect();
    if days.len() > DAYS_IN_SUMMARY {
        parts.push(format!("and on {}", count(days.len() - DAYS_IN_SUMMARY, "later day")));
    }
    parts.join("; ")
}

fn nothing_due(engine: Engine, question: &Question) -> String {
    let scope = scope(question);
    let for_others = question.select(engine, &Taxpayer::default());
    let models: BTreeSet<&str> = for_others.iter().map(|entry| entry.due.form.model.as_str()).collect();
    if models.is_empty() {
        let among = if question.forms.is_empty() { "known here" } else { "asked for" };
        return format!("No modelo {among} is due {scope}.");
    }
    format!("With that business type and those traits, nothing is due {scope}. Other taxpayers file {}.", list(models))
}

fn scope(question: &Question) -> String {
    let declared = match (question.period, question.year) {
        (Some(period), Some(year)) => Some(format!("for {period} {year}")),
        (Some(period), None) => Some(format!("for {period}")),
        (None, year) => year.map(|year| format!("for the periods of {year}")),
    };
    let (from, to) = (question.from.map(|day| format!("from {day}")), question.to.map(|day| format!("up to {day}")));
    [declared, from, to].into_iter().flatten().collect::<Vec<_>>().join(" ")
}
