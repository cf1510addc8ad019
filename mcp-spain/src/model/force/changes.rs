//! What later acts and rulings did to a norm.

use std::cmp::Reverse;
use std::collections::HashSet;

use mcp_common::text::{count, fold, list, some_of};

use super::status::State;
use crate::model::norm::Reference;

const MOST_NAMED: usize = 3;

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

pub(crate) fn is_change(reference: &Reference) -> bool {
    effect(reference) != Effect::None
}

/// Whether the reference repeals or annuls the norm, and names no part of it.
pub(super) fn ends_the_whole(reference: &Reference, state: State) -> bool {
    let text = reference.text.to_lowercase();
    let what = text.split("por ").next().unwrap_or_default();
    let is_of_the_kind = match state {
        State::Annulled => reference.relation.code == "220" || what.contains("nulidad"),
        _ => reference.relation.code.starts_with("21") && reference.relation.code != "215",
    };
    is_of_the_kind && !names_a_part(what)
}

fn names_a_part(text: &str) -> bool {
    let what = fold(text.split("por ").next().unwrap_or_default()).replace("a partir", "");
    let parts = ["art", "disposici", "titulo", "capitulo", "anexo", "lo indicado", "preceptos", "parcial"];
    parts.iter().any(|part| what.contains(part))
}

/// The act that ended the norm, then the newest first. An id holds its year, and is numbered through it.
pub(crate) fn sort(references: &mut [&Reference], ending_act: Option<&str>) {
    references.sort_by_cached_key(|reference| {
        let numbers: Vec<u32> = reference.id.split('-').filter_map(|part| part.parse().ok()).collect();
        (Some(reference.id.as_str()) != ending_act, Reverse(numbers))
    });
}

/// A sentence for each way in which a norm was annulled, held unconstitutional or suspended, apart from the act that ended it.
pub(crate) fn adverse_events(references: &[Reference], ending_act: Option<&str>) -> Vec<String> {
    let mut others: Vec<_> = references.iter().filter(|it| Some(it.id.as_str()) != ending_act).collect();
    sort(&mut others, None);
    let sentence = |wanted: &str| {
        let name = |it: &&Reference| it.act_name().map_or(it.id.clone(), |name| format!("{name} ({})", it.id));
        let mut acts: Vec<_> = others.iter().filter(|it| adverse_event(it) == Some(wanted)).map(name).collect();
        acts.dedup();
        (!acts.is_empty()).then(|| format!("{wanted} by {}.", some_of(acts, MOST_NAMED)))
    };
    ADVERSE_EVENTS.into_iter().filter_map(sentence).collect()
}

const ADVERSE_EVENTS: [&str; 4] = [
    "Annulled in part",
    "Annulled, in whole or in part,",
    "Held unconstitutional in some respect",
    "Suspended at some time, in whole or in part,",
];

fn adverse_event(reference: &Reference) -> Option<&'static str> {
    let [in_part, annulled, unconstitutional, suspended] = ADVERSE_EVENTS;
    // The name of the proceedings, or a denial, is no finding.
    let text = fold(&reference.text).replace("de inconstitucionalidad", "").replace("no es inconstitucional", "");
    let annuls = ["nulidad", " nulo", " nula"].iter().any(|word| text.contains(word))
        || ["220", "221"].contains(&reference.relation.code.as_str());
    match effect(reference) {
        // What was struck at is the repeal, not the norm.
        _ if ["la derogacion", "derogaba", "habia derogado"].iter().any(|words| text.contains(words)) => None,
        Effect::Rules if annuls && names_a_part(&text) => Some(in_part),
        Effect::Rules if annuls => Some(annulled),
        Effect::Rules if text.contains("inconstitucional") => Some(unconstitutional),
        Effect::Rules | Effect::Challenges if text.contains("suspensi") && !text.contains("levant") => Some(suspended),
        Effect::Suspends => Some(suspended),
        _ => None,
    }
}

/// "12 amending acts and 1 ruling". The act that ended the norm is told elsewhere.
pub(crate) fn tally(references: &[Reference], ending_act: Option<&str>) -> Option<String> {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::norm::Coded;

    #[test]
    fn only_a_ruling_that_strikes_or_a_suspension_is_a_setback() {
        for (code, text, said) in [
            ("470", "la nulidad del art. 2, por Sentencia 1/2030", "Annulled in part by Sentencia 1/2030 (X)."),
            ("470", "la inconstitucionalidad del art. 2", "Held unconstitutional in some respect by X."),
            ("231", "el art. 2", "Suspended at some time, in whole or in part, by X."),
            ("470", "la desestimación del recurso de inconstitucionalidad", ""),
            ("270", "el art. 2, sobre nulidad", ""),
        ] {
            let relation = Coded { code: code.into(), ..Coded::default() };
            let references = [Reference { id: "X".into(), relation, text: text.into() }];
            assert_eq!(adverse_events(&references, None).concat(), said);
            assert_eq!(adverse_events(&references, Some("X")).concat(), "");
        }
    }
}
