//! What later acts and rulings did to a norm.

use std::cmp::Reverse;
use std::collections::HashSet;

use mcp_common::text::{count, list};

use super::verdict::State;
use crate::boe::norm::Reference;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Amends,
    Rules,
    Suspends,
    Challenges,
    Corrects,
    /// Validates, extends, or anything else that is not known to leave the norm as it was.
    Other,
    /// Implements or cites it.
    None,
}

/// By the codes of the API's `relaciones-posteriores`.
fn effect(reference: &Reference) -> Effect {
    match reference.relation.code.parse().unwrap_or(0) {
        201..=204 => Effect::Corrects,
        210..=217 | 230 | 235 | 245 | 247 | 270..=272 | 404 | 406..=408 => Effect::Amends,
        220 | 221 | 470 | 540 => Effect::Rules,
        231 => Effect::Suspends,
        520 | 530 | 552 | 694 => Effect::Challenges,
        330 | 331 | 402 | 420 | 421 | 426 | 427 | 440 | 490 | 693 => Effect::None,
        _ => Effect::Other,
    }
}

pub(super) fn is_change(reference: &Reference) -> bool {
    effect(reference) != Effect::None
}

/// Whether the reference repeals or annuls the norm, and names no part of it.
pub(super) fn ends_the_whole(reference: &Reference, state: State) -> bool {
    let text = reference.text.to_lowercase();
    let what = text.split("por ").next().unwrap_or_default();
    let names_a_part = ["art", "disposici", "título", "capítulo", "anexo", "lo indicado", "preceptos", "parcial"];
    let is_of_the_kind = match state {
        State::Annulled => reference.relation.code == "220" || what.contains("nulidad"),
        _ => reference.relation.code.starts_with("21") && reference.relation.code != "215",
    };
    is_of_the_kind && !names_a_part.iter().any(|part| what.replace("a partir", "").contains(part))
}

/// "Ley 4/2013" from "el art. 9, por Ley 4/2013, de 4 de junio".
pub(in crate::boe) fn act_name(reference: &Reference) -> Option<&str> {
    let name = reference.text.rsplit_once("por ")?.1.split(',').next()?.trim();
    name.starts_with(char::is_uppercase).then_some(name)
}

/// The act that ended the norm, then the newest first. An id holds its year, and is numbered through it.
pub(super) fn sort(references: &mut [&Reference], ending_act: Option<&str>) {
    references.sort_by_cached_key(|reference| {
        let numbers: Vec<u32> = reference.id.split('-').filter_map(|part| part.parse().ok()).collect();
        (Some(reference.id.as_str()) != ending_act, Reverse(numbers))
    });
}

/// "12 amending acts and 1 ruling". The act that ended the norm is told elsewhere.
pub(super) fn tally(references: &[Reference], ending_act: Option<&str>) -> Option<String> {
    let nouns = [
        (Effect::Amends, "amending act"),
        (Effect::Rules, "ruling"),
        (Effect::Suspends, "suspension"),
        (Effect::Challenges, "court challenge"),
        (Effect::Corrects, "correction"),
        (Effect::Other, "other act"),
    ];
    let counted = nouns.into_iter().filter_map(|(wanted, noun)| {
        let ids = references.iter().filter(|reference| effect(reference) == wanted).map(|r| r.id.as_str());
        let acts: HashSet<&str> = ids.filter(|id| Some(*id) != ending_act).collect();
        (!acts.is_empty()).then(|| count(acts.len(), noun))
    });
    Some(list(counted)).filter(|tally| !tally.is_empty())
}
