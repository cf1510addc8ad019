//! What another tool must say when it quotes an article.

use jiff::civil::Date;

use super::cautions::{About, cautions};
use super::companions::Companions;
use super::force::Force;
use super::reading::Reading;
use crate::model::norm::{Block, Norm, Place};

/// The reasons why that section of `block` may not be the whole answer on `date`.
pub(in crate::tools::boe) fn caveats(
    norm: &Norm,
    block: &Block,
    section: &str,
    date: Date,
    today: Date,
) -> Vec<String> {
    let read = |section: &str| {
        let located = norm.locate(&Place::parse(&format!("#{} {section}", block.id))?, date)?;
        Reading::new(norm, located, date, today)
    };
    let Ok(reading) = read(section).or_else(|_| read("")) else { return Vec::new() };
    let cautions = cautions(&reading);
    let force = Force::of(&reading, &cautions);
    let is_limited = cautions.iter().any(|caution| caution.about != About::Amendment)
        || force.law.is_in_force() && force.applies != Some(true);
    let limited = format!("The BOE has a note that delays or limits {}: read it with get_article.", reading.name());
    Companions::of(&reading).half_sentence().into_iter().chain(is_limited.then_some(limited)).collect()
}
