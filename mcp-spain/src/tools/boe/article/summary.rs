//! The sentences that say whether the text shown was the law on the day asked about.

use mcp_common::text::list;

use super::cautions::{About, Caution};
use super::companions::Companions;
use super::force::Force;
use super::reading::{Reading, State, Step};
use crate::model::force::{Reach, limits_caution};
use crate::model::norm::{Note, Version};

/// What the text is and what limits it; then where to read on.
pub(super) fn summary(
    reading: &Reading,
    law: &str,
    force: &Force,
    cautions: &[Caution],
    companions: &Companions,
) -> (Vec<String>, Vec<String>) {
    let mut sentences = Vec::from_iter(standing(reading, law, force));
    sentences.push(wording(reading, law, force));
    sentences.extend(limits_caution(reading.norm, reading.date).filter(|_| force.law.is_in_force()));
    sentences.extend(warnings(reading, cautions));
    sentences.extend(companions.half_sentence());
    let pending: Vec<_> =
        reading.pending().map(|step| format!("from {} {}", step.from, by(reading, step.version))).collect();
    if !pending.is_empty() {
        sentences.push(format!("A change is published and not yet in force: it applies {}.", list(pending)));
    }
    let is_delayed = cautions.iter().any(|caution| caution.delays_until.is_some());
    let earlier = earlier_wording(reading).filter(|_| is_delayed);
    (sentences, earlier.into_iter().chain(companions.citing_sentence(reading)).collect())
}

fn earlier_wording(reading: &Reading) -> Option<String> {
    let day = reading.earlier().last().and(reading.current().from.yesterday().ok())?;
    let quoted = if reading.replaced().is_empty() { "" } else { "; what it replaced is in `text_before`" };
    Some(format!("For the wording before, ask for date={day}{quoted}."))
}

/// What takes the text out of force, or leaves it in force against its law.
fn standing(reading: &Reading, law: &str, force: &Force) -> Option<String> {
    let (date, name, status) = (reading.date, reading.name(), &force.law);
    if let Some(end) = &force.own_end {
        return Some(match end.quote().filter(|_| end.is_uncertain()) {
            Some(quote) => {
                format!("On {date}, {name} of {law} may or may not be in force. A note on it reads: {quote}.")
            }
            None => format!("On {date}, {name} of {law} {end}, as a note on it says."),
        });
    }
    let has_text = reading.state == State::Worded;
    let quote = status.quote().unwrap_or_default();
    match force.reach {
        Reach::Spared if has_text && reading.saved_by.is_some() => Some(format!(
            "On {date}, {name} is in force as an exception: {law} {status}, and {} of that act keeps it.",
            reading.saved_by.as_deref()?
        )),
        Reach::Spared if has_text => {
            Some(format!("On {date}, {name} is in force as an exception to the end of {law}: {quote}."))
        }
        Reach::SparedInPart if has_text => {
            Some(format!("On {date}, only part of {name} is in force, as an exception to the end of {law}: {quote}."))
        }
        Reach::Doubtful if has_text && !status.is_uncertain() => {
            Some(format!("On {date}, {name} may or may not be in force. {law} {status}. The note reads: {quote}."))
        }
        _ => (!status.is_in_force()).then(|| format!("On {date}, {law} {status}.")),
    }
}

fn wording(reading: &Reading, law: &str, force: &Force) -> String {
    let (date, subject) = (reading.date, format!("{} of {law}", reading.name()));
    let Step { from, version, .. } = *reading.origin();
    let act = by(reading, version);
    match reading.state {
        State::NotYet(first_day) if version.act == reading.norm.metadata.id => {
            format!("{subject} was not yet in force on {date}; this is its first wording, from {first_day}.")
        }
        State::NotYet(first_day) => {
            format!("{subject} did not exist yet on {date}; this is its first wording, added from {first_day} {act}.")
        }
        State::Ended(day) => {
            format!(
                "{subject} was no longer in force on {date}: it was repealed or removed from {day}. This is its last wording."
            )
        }
        State::Repealed => {
            let text = reading.version.paragraphs[reading.section.paragraphs.clone()].concat().to_lowercase();
            let is_annulled = text.contains("anulad");
            let fate = if is_annulled { "annulled" } else { "repealed" };
            // The BOE writes an annulment back into the versions of acts that had no part in it.
            let annuls = |note: &Note| note.text.contains(&version.act) && note.text.contains("nul");
            if is_annulled && !version.notes.iter().any(annuls) {
                return format!(
                    "{subject} is marked as annulled in the BOE's text for {date}, by a ruling that may be later than that day."
                );
            }
            let before = from.yesterday().ok().filter(|_| reading.history[0].from < from);
            let before = before.map(|day| format!(" For its last wording, ask for date={day}.")).unwrap_or_default();
            format!("{subject} had been {fate} by {date}: from {from}, {act}.{before}")
        }
        State::Worded if force.applies == Some(true) => {
            let span = reading
                .last_day()
                .map_or(format!("in force since {from}"), |last| format!("in force from {from} to {last}"));
            format!("This is {subject} as it read on {date}, in the wording {span}, given {act}.")
        }
        State::Worded if force.reach == Reach::Applies && force.own_end.is_none() => {
            format!("This is {subject} as it read on {date}, in a wording that the BOE dates from {from}, given {act}.")
        }
        State::Worded => format!("This is the wording that {} had from {from}, given {act}.", reading.name()),
    }
}

fn warnings(reading: &Reading, cautions: &[Caution]) -> Vec<String> {
    let has = |about| cautions.iter().any(|caution| caution.about == about);
    let mut sentences = Vec::new();
    if let Some(until) = cautions.iter().filter_map(|caution| caution.delays_until).max() {
        sentences.push(format!(
            "Caution: a note delays all or part of this wording until {until}, so it may not have applied on {}.",
            reading.date
        ));
    } else if has(About::Warning) || has(About::Chapter) {
        sentences.push(format!("An editorial note qualifies {}.", reading.name()));
    }
    if has(About::Retroactive) {
        sentences.push("A later act or ruling may reach back to that day, as an editorial note says.".to_owned());
    }
    if reading.located.block.ended_undated {
        sentences.push("The BOE marks it as no longer existing, and does not say since when.".to_owned());
    }
    if reading.origin().version.date_is_assumed || reading.version.date_is_assumed {
        sentences.push("The BOE gives no usable start for this wording, so that date is assumed.".to_owned());
    }
    sentences
}

/// "by Ley 4/2013 (BOE-A-2013-5941)".
fn by(reading: &Reading, version: &Version) -> String {
    match reading.norm.act_name(&version.act) {
        _ if version.act == reading.norm.metadata.id => format!("by the original text ({})", version.act),
        Some(name) => format!("by {name} ({})", version.act),
        None => format!("by {}", version.act),
    }
}
