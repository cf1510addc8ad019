//! The sentences that say what is due, and how sure that is.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use mcp_common::text::{capitalised, count, list};

use super::engine::Engine;
use super::period::Period;
use super::question::{Listed, Question};
use super::taxpayer::Taxpayer;
use crate::model::dates::with_weekday;

const DAYS_TOLD: usize = 6;
/// Beyond this many returns, each day has a sentence of its own.
const RETURNS_IN_SUMMARY: usize = 10;
const CONDITIONS_IN_SUMMARY: usize = 2;

/// The findings, and notes on the returns that the range narrowly leaves out.
pub(super) fn summary(engine: Engine, question: &Question, listed: &[Listed]) -> (Vec<String>, Vec<String>) {
    let mut sentences = match listed {
        [] => vec![nothing_due(engine, question)],
        [only] => one_return(only),
        _ => overview(question, listed),
    };
    let later = question.just_after(engine);
    let Certainty { sure, by_volume, conditional } = Certainty::of(&question.taxpayer, &later);
    sentences
        .extend((!sure.is_empty()).then(|| format!("Just after the range, file {}.", by_day(&sure).join("; then "))));
    let unsure = [by_volume, conditional].concat();
    let unsure = in_brief(&unsure, "may be due just after the range");
    (sentences, unsure.into_iter().chain(note_on_cut_offs(&later)).collect())
}

fn one_return(entry: &Listed) -> Vec<String> {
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
    [Some(deadline), debit, applies].into_iter().flatten().collect()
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

fn overview(question: &Question, listed: &[Listed]) -> Vec<String> {
    let Certainty { sure, by_volume, conditional } = Certainty::of(&question.taxpayer, listed);
    let scope = scope(question);
    let mut days = by_day(&sure);
    let later = if sure.len() > RETURNS_IN_SUMMARY { days.split_off(1) } else { Vec::new() };
    let (first, days) = (if later.is_empty() { "" } else { "first " }, days.join("; then "));
    let opening = match sure.len() {
        0 if by_volume.is_empty() => Some(format!("No return is certain {scope}.")),
        0 => None,
        1 => Some(format!("1 return is due {scope}: file {days}.")),
        returns => Some(format!("{returns} returns are due {scope}: {first}file {days}.")),
    };
    let by_volume = in_brief(&by_volume, "must be filed monthly or quarterly, depending on volume");
    let mut conditions = by_condition(&conditional);
    if conditions.len() > CONDITIONS_IN_SUMMARY {
        conditions = Vec::from_iter(in_brief(&conditional, "may be due, depending on your circumstances"));
    }
    let later = later.iter().map(|day| format!("Then file {day}."));
    opening.into_iter().chain(later).chain(by_volume).chain(conditions).collect()
}

/// A cut-off can fall inside a range that its deadline is outside.
fn note_on_cut_offs(later: &[Listed]) -> Option<String> {
    let mut cut_offs: BTreeMap<(Date, &str), BTreeSet<&str>> = BTreeMap::new();
    for Listed { due, .. } in later {
        if let Some(day) = due.debit {
            cut_offs.entry((day, due.debit_is())).or_default().insert(&due.form.model);
        }
    }
    let days = list(cut_offs.iter().map(|((day, status), models)| format!("{} by {day} ({status})", modelos(models))));
    let debit = if days.is_empty() { days } else { format!(" To pay by direct debit, file {days}.") };
    Some(format!("Set `date_to` to {} to list the returns just after the range.{debit}", later.last()?.due.deadline))
}

fn in_brief(listed: &[&Listed], predicate: &str) -> Option<String> {
    let models: BTreeSet<&str> = listed.iter().map(|entry| entry.due.form.model.as_str()).collect();
    let first = listed.iter().map(|entry| entry.due.deadline).min()?;
    let lead = if listed.iter().all(|entry| entry.due.deadline == first) { "on" } else { "starting on" };
    Some(format!("{} {predicate}, {lead} {first}.", capitalised(&modelos(&models))))
}

/// A sentence for each form and condition.
fn by_condition(listed: &[&Listed]) -> Vec<String> {
    let mut forms: BTreeMap<(&str, &str), (Date, usize)> = BTreeMap::new();
    for Listed { due, condition } in listed.iter().copied() {
        forms.entry((due.form.model.as_str(), condition.unwrap_or_default())).or_insert((due.deadline, 0)).1 += 1;
    }
    let sentences = forms.into_iter().map(|((model, condition), (first, returns))| {
        let several = if returns > 1 { format!(" {returns} times, starting") } else { String::new() };
        format!("Modelo {model} is due{several} on {first} if {condition}.")
    });
    sentences.collect()
}

/// For each day: "modelos 130 and 303 for 1T 2026 by 2026-04-20".
fn by_day(listed: &[&Listed]) -> Vec<String> {
    let days: Vec<&[&Listed]> = listed.chunk_by(|a, b| a.due.deadline == b.due.deadline).collect();
    let of_day = |day: &&[&Listed]| {
        let mut periods: BTreeMap<(i16, Period), (String, BTreeSet<&str>)> = BTreeMap::new();
        for Listed { due, .. } in day.iter().copied() {
            let (_, models) =
                periods.entry((due.year, due.period)).or_insert_with(|| (due.declared(), BTreeSet::new()));
            models.insert(&due.form.model);
        }
        let periods = periods.values().map(|(declared, models)| format!("{} for {declared}", modelos(models)));
        format!("{} by {}", list(periods), day[0].due.deadline)
    };
    let mut parts: Vec<String> = days.iter().take(DAYS_TOLD).map(of_day).collect();
    if days.len() > DAYS_TOLD {
        parts.push(format!("others on {}", count(days.len() - DAYS_TOLD, "later day")));
    }
    parts
}

fn modelos(models: &BTreeSet<&str>) -> String {
    format!("{} {}", if models.len() == 1 { "modelo" } else { "modelos" }, list(models))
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
    let until = if question.from.is_some() { "to" } else { "up to" };
    let (from, to) = (question.from.map(|day| format!("from {day}")), question.to.map(|day| format!("{until} {day}")));
    [declared, from, to].into_iter().flatten().collect::<Vec<_>>().join(" ")
}
