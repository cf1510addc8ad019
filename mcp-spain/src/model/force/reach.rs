//! Whether one article or section shares the fate of its norm.

use jiff::civil::Date;

use super::notice::{Claim, Notice, Subject, notices};
use super::status::{State, Status};
use super::survivors::{Spared, Term};
use crate::model::norm::{Coverage, Located, Norm, Note, NoteKind, Version};

/// What a norm's status means for one place in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    Applies,
    /// The norm has ended, and this is an exception.
    Spared,
    SparedInPart,
    /// The opening note may or may not mean this place.
    Doubtful,
    Ended,
}

impl Reach {
    pub(crate) fn is_in_force(self) -> Option<bool> {
        match self {
            Self::Applies | Self::Spared => Some(true),
            Self::SparedInPart | Self::Doubtful => None,
            Self::Ended => Some(false),
        }
    }
}

impl Status {
    pub(crate) fn reach(&self, place: &Located, date: Date) -> Reach {
        let is_struck = self.struck.iter().any(|struck| struck.covers(place) == Coverage::Whole);
        let reach = match self.state {
            State::InForce => Reach::Applies,
            State::Uncertain => Reach::Doubtful,
            _ => self.reach_of_the_end(place, date),
        };
        if is_struck && reach != Reach::Ended { Reach::Doubtful } else { reach }
    }

    fn reach_of_the_end(&self, place: &Located, date: Date) -> Reach {
        let holds = |spared: &&Spared| !matches!(spared.term, Term::EndsOn(day) if day <= date);
        let covering = self.survivors.spared.iter().filter(holds).map(|it| (it.place.covers(place), it.term));
        // Nobody amends what is gone.
        let is_amended_since =
            place.block.wording_on(date).is_some_and(|it| self.since.is_some_and(|end| it.published > Some(end)));
        let may_be_spared = self.survivors.are_open_ended || self.survivors.exist && is_amended_since;
        match covering.max_by_key(|(coverage, _)| *coverage) {
            None | Some((Coverage::None, _)) if may_be_spared && !self.is_flagged => Reach::Doubtful,
            None | Some((Coverage::None, _)) => Reach::Ended,
            Some((_, Term::UntilAnEvent)) if self.is_flagged => Reach::Doubtful,
            Some(_) if place.has_twin => Reach::Doubtful,
            Some((Coverage::Part, _)) => Reach::SparedInPart,
            Some((Coverage::Whole, _)) => Reach::Spared,
        }
    }

    /// The end or suspension of a whole article whose text the BOE keeps, and records only in a note.
    pub(crate) fn of_article<'a>(norm: &Norm, version: &'a Version, date: Date) -> Option<Self> {
        // Footnotes come newest first, and the older ones tell of earlier wordings.
        let newest = version.notes.iter().find(|note| note.kind == NoteKind::Footnote);
        let warnings = version.notes.iter().filter(|note| note.kind == NoteKind::Warning);
        let own = newest.filter(|note| note.text.contains(&version.act));
        let read = |note: &'a Note| {
            let found = notices(note.text.lines().take(1), version, &norm.metadata.id, Subject::Article);
            found.into_iter().map(move |notice| (note, notice))
        };
        let said: Vec<_> = warnings.chain(own).flat_map(read).collect();
        let is_taken_back = |end: &Notice| {
            said.iter()
                .any(|(_, it)| matches!(it.claim, Claim::LiftsSuspension | Claim::Undoes { .. }) && it.follows(end))
        };
        let ends = said.iter().filter_map(|(note, notice)| match &notice.claim {
            _ if is_taken_back(notice) => None,
            Claim::Ends { state, is_plain: true, survivors } if !survivors.exist => Some((notice, *state)),
            Claim::Ends { .. } if !note.is_spent_on(date) => Some((notice, State::Uncertain)),
            _ => None,
        });
        // A footnote may record plainly what a warning dates or qualifies.
        let (notice, state) = ends.max_by_key(|(notice, state)| (*state == State::Uncertain, notice.names_its_day))?;
        notice.has_come(date).then(|| Self::of_notice(norm, state, notice))
    }
}
