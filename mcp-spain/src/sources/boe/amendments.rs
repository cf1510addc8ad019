//! Asks the BOE whether the provisions that built-in rules rest on have changed.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use jiff::civil::Date;
use mcp_common::{Result, Setup, call};
use tokio::time::{Instant, timeout_at};

use super::client::Boe;
use crate::model::legal_basis::{Change, LegalBasis, Review};
use crate::model::norm::{Block, Norm, Place};

const NORMS_AT_ONCE: usize = 5;
/// How the BOE words a later act that leaves a document as it was.
const HARMLESS_RELATIONS: [&str; 4] = ["SE DICTA", "SE DESARROLLA", "SE CONVALIDA", "SE PUBLICA"];

/// A change, none, or the sentence that says why that is not known.
type Outcome = Result<Option<Change>, String>;

#[derive(Clone)]
pub(crate) struct Amendments(Boe);

impl Amendments {
    pub(crate) fn new(setup: &Setup) -> Result<Self> {
        Boe::new(setup).map(Self)
    }

    /// Never fails: what has not been read within `time_limit` is named as unread. The BOE's replies are cached for a day.
    pub(crate) async fn review<'a>(
        &self,
        all: impl IntoIterator<Item = &'a LegalBasis>,
        time_limit: Duration,
    ) -> Review {
        // The rest of the call needs some of its time.
        let deadline = Instant::now() + time_limit.min(call::time_left() * 3 / 4);
        let asked: Vec<_> = all.into_iter().map(|basis| self.outcomes_by(deadline, basis)).collect();
        let mut answers = stream::iter(asked).buffered(NORMS_AT_ONCE);
        let mut review = Review::default();
        while let Some((basis, outcomes)) = answers.next().await {
            for (place, outcome) in outcomes {
                review.record(basis, place, outcome);
            }
        }
        review
    }

    async fn outcomes_by<'a>(
        &self,
        deadline: Instant,
        basis: &'a LegalBasis,
    ) -> (&'a LegalBasis, Vec<(Option<&'a str>, Outcome)>) {
        let of_whole = |outcome| vec![(None, outcome)];
        let outcomes = match timeout_at(deadline, self.0.norm(&basis.id)).await {
            Ok(Ok(Some(norm))) => in_consolidated(&norm, basis),
            Ok(Ok(None)) => match timeout_at(deadline, self.in_published(basis)).await {
                Ok(change) => of_whole(change.map_err(|error| error.to_string())),
                Err(_) => of_whole(Err(too_slow())),
            },
            Ok(Err(error)) => of_whole(Err(error.to_string())),
            Err(_) => of_whole(Err(too_slow())),
        };
        (basis, outcomes)
    }

    /// A norm with no consolidated text only lists later acts, whose dates are in their own documents.
    async fn in_published(&self, basis: &LegalBasis) -> Result<Option<Change>> {
        let document = self.0.norm_as_published(&basis.id).await?;
        if !document.end_flags.is_empty() {
            return Ok(Some(Change::Ended));
        }
        for later in &document.later {
            let year = later.id.split('-').find_map(|part| part.parse::<i16>().ok());
            let is_earlier = year.is_some_and(|year| year < basis.checked_on.year());
            if is_earlier || HARMLESS_RELATIONS.iter().any(|relation| later.says.starts_with(relation)) {
                continue;
            }
            let published = self.0.norm_as_published(&later.id).await?.published;
            if let Some(published) = published.filter(|day| *day > basis.checked_on) {
                return Ok(Some(Change::Amended { act: later.id.clone(), published }));
            }
        }
        Ok(None)
    }
}

fn too_slow() -> String {
    "The BOE did not answer in time.".to_owned()
}

fn in_consolidated<'a>(norm: &Norm, basis: &'a LegalBasis) -> Vec<(Option<&'a str>, Outcome)> {
    let since = basis.checked_on;
    if norm.metadata.repealed || norm.metadata.annulled {
        return vec![(None, Ok(Some(Change::Ended)))];
    }
    // The note above the text can be the only sign of a repeal.
    if let Some(change) = latest_change(norm.opening_blocks(), since) {
        return vec![(None, Ok(Some(change)))];
    }
    let judged = |change: Option<Change>| match change {
        None if norm.metadata.outdated => Err("The BOE has not yet merged the latest amendments into the text.".into()),
        change => Ok(change),
    };
    if basis.places.is_empty() {
        return vec![(None, judged(latest_change(norm.blocks.iter(), since)))];
    }
    let at_place = |place: &str| {
        let located = Place::parse(place).and_then(|place| norm.locate(&place, since));
        let block = located.map_err(|_| "It was not found in the BOE's text.".to_owned())?.block;
        let has_ended = block.ended.is_some() || block.ended_undated;
        judged(latest_change([block].into_iter(), since).or(has_ended.then_some(Change::Ended)))
    };
    basis.places.iter().map(|place| (Some(place.as_str()), at_place(place))).collect()
}

/// It goes by publication, since a wording may come into force long after it could have been read, or even before.
fn latest_change<'a>(blocks: impl Iterator<Item = &'a Block>, since: Date) -> Option<Change> {
    let versions = blocks.flat_map(|block| &block.versions);
    let dated = versions.map(|version| (version.published.unwrap_or(version.in_force_from), &version.act));
    let (published, act) = dated.filter(|(published, _)| *published > since).max()?;
    Some(Change::Amended { act: act.clone(), published })
}
