//! Weighs a norm's flags against its opening note, and the sentences of the note against each other.

use jiff::civil::Date;

use super::changes::ends_the_whole;
use super::notice::{Claim, Notice, Subject, notices};
use super::status::{Qualifier, State, Status};
use super::survivors::{Survivors, Term};
use crate::model::norm::{Block, Mention, Norm, Pattern, Version, day_after_term, listings, pattern, plain};

static TERM: Pattern = pattern!("^(?:vigencia|efectos)");
static REPEALS: Pattern = pattern!(r"derogad|se derogan?\b");

/// What the BOE says of a norm's force, as it bears on one day.
pub(super) struct Record<'a> {
    norm: &'a Norm,
    date: Date,
    /// Those of the opening note as it now stands, then those of the note of that day.
    notices: Vec<Notice<'a>>,
}

impl<'a> Record<'a> {
    pub(crate) fn new(norm: &'a Norm, date: Date) -> Self {
        let read = |note: &'a Version| notices(note.notes_and_paragraphs(), note, &norm.metadata.id, Subject::Norm);
        let of_block = |block: &'a Block| {
            let latest = block.latest();
            let then = block.wording_on(date).filter(|then| latest.is_some_and(|it| !std::ptr::eq(it, *then)));
            latest.into_iter().chain(then).flat_map(read)
        };
        Self { norm, date, notices: norm.opening_blocks().flat_map(of_block).collect() }
    }

    fn current(&self) -> impl Iterator<Item = &Notice<'a>> {
        self.notices.iter().filter(|notice| notice.has_come(self.date))
    }

    fn is_lifted(&self, suspension: &Notice) -> bool {
        self.current().any(|it| matches!(it.claim, Claim::LiftsSuspension) && it.follows(suspension))
    }

    /// The notices, past or to come, that take back a repeal and still hold.
    fn revivals(&self) -> impl Iterator<Item = (&Notice<'a>, bool)> {
        self.notices.iter().filter_map(|notice| match notice.claim {
            Claim::Undoes { is_suspension } if !(is_suspension && self.is_lifted(notice)) => {
                Some((notice, is_suspension))
            }
            _ => None,
        })
    }

    fn is_undone(&self, end: &Notice) -> bool {
        self.revivals().any(|(undoing, _)| undoing.has_come(self.date) && undoing.follows(end))
    }

    fn noted_end(&self, notice: &Notice) -> Option<Status> {
        let Claim::Ends { state, is_plain, survivors } = &notice.claim else { return None };
        if *state == State::Suspended || self.is_undone(notice) {
            return None;
        }
        // Unlike a suspension, an annulment of the repeal may reach back to the days before it.
        let may_be_void = self.revivals().any(|(undoing, is_suspension)| !is_suspension && undoing.follows(notice));
        let qualifier = (!is_plain || may_be_void).then_some(Qualifier::NoteUnclear);
        Some(Status { qualifier, survivors: survivors.clone(), ..Status::of_notice(self.norm, *state, notice) })
    }

    /// The most formal first.
    pub(crate) fn ends(&self) -> Vec<Status> {
        let flags = &self.norm.metadata;
        let sound = |day: Option<Date>| day.filter(|day| Some(*day) >= flags.enacted);
        let mut noted: Vec<_> =
            self.notices.iter().filter_map(|it| Some((self.noted_end(it)?, it.names_its_day))).collect();
        let mut ends = Vec::new();
        for (state, is_flagged, day) in [
            (State::Annulled, flags.annulled, sound(flags.annulled_on)),
            (State::Repealed, flags.repealed, sound(flags.repealed_on)),
        ] {
            // The BOE flags as repealed what was left without effect.
            let is_alike = |end: &Status| state == State::Repealed && is_flagged && end.state == State::Expired;
            let same = noted.iter().position(|(end, _)| end.state == state);
            let alike = || noted.iter().position(|(end, _)| is_alike(end) && end.act.is_some());
            if let Some(at) = same.or_else(alike) {
                let (end, names_its_day) = noted.remove(at);
                // The note's date wins: the flag's is the day on which the last exception ran out.
                let keeps_its_day = names_its_day && end.state == state || end.survivors.exist;
                let since = if keeps_its_day { end.since.or(day) } else { day.or(end.since) };
                ends.push(Status { state, since, ..end });
            } else if is_flagged {
                let act = self.norm.later.iter().find(|reference| ends_the_whole(reference, state));
                ends.push(Status::new(state, day).by(self.norm, act.map(|reference| reference.id.as_str())));
            }
        }
        ends.extend(noted.into_iter().map(|(end, _)| end));
        if ends.is_empty() && flags.spent {
            ends.push(Status::new(State::Expired, sound(flags.repealed_on)));
        }
        ends
    }

    /// The flags are a second witness. With them a note need not be plain, and without them it must be.
    pub(super) fn weigh(&self, ends: impl Iterator<Item = Status>) -> Option<Status> {
        let flags = &self.norm.metadata;
        let flagged_on = flags.annulled_on.or(flags.repealed_on);
        let is_flagged = (flags.repealed || flags.annulled || flags.spent) && flagged_on <= Some(self.date);
        let is_reprieved = |end: &Status| match end.survivors.reprieve {
            Some(Term::EndsOn(day)) => self.date < day,
            reprieve => reprieve.is_some() && !is_flagged,
        };
        let is_doubtful = |end: &Status| end.qualifier.is_some() && !is_flagged || is_reprieved(end);
        let mut ends: Vec<Status> = ends.collect();
        let at = ends.iter().position(|end| !is_doubtful(end)).or((!ends.is_empty()).then_some(0))?;
        let mut end = ends.remove(at);
        if is_doubtful(&end) {
            return Some(end.in_doubt(Qualifier::NoteUnclear));
        }
        if let Some(contest) = self.notices.iter().find(|notice| matches!(notice.claim, Claim::Contests)) {
            return Some(Status::of_notice(self.norm, end.state, contest).in_doubt(Qualifier::NoteUnclear));
        }
        let denies_the_flags = |notice: &&Notice| {
            matches!(notice.claim, Claim::EndsInPart(_) | Claim::Undoes { .. })
                && end.since.is_none_or(|since| since <= notice.noted_on.max(notice.since.unwrap_or(Date::MIN)))
        };
        if end.note.is_none()
            && ends.iter().all(|other| other.note.is_none())
            && let Some(denial) = self.current().find(denies_the_flags)
        {
            return Some(Status::of_notice(self.norm, end.state, denial).in_doubt(Qualifier::RecordsDisagree));
        }
        // The flag's date is the day on which the last exception ran out, if it is later than the repeal.
        let is_ended_again = ends.iter().any(|other| other.since > end.since && !other.survivors.exist);
        if is_ended_again || is_flagged && flagged_on > end.since {
            end.survivors = Survivors { exist: end.survivors.exist, ..Survivors::default() };
        }
        Some(Status { is_flagged, qualifier: None, ..end })
    }

    pub(super) fn while_not_ended(&self) -> Status {
        let noted = |state, notice| Status::of_notice(self.norm, state, notice);
        // A suspension that the note of the day no longer has is over.
        let first_day = self.norm.opening_blocks().filter_map(|block| block.wording_on(self.date));
        let noted_from = first_day.map(|note| note.in_force_from).min();
        for notice in self.current().filter(|notice| Some(notice.noted_on) >= noted_from) {
            match notice.claim {
                Claim::Ends { state: State::Suspended, .. } if self.is_lifted(notice) => {}
                Claim::Ends { state: State::Suspended, is_plain: true, .. } => return noted(State::Suspended, notice),
                Claim::Ends { state: State::Suspended, .. } | Claim::Unclear if !self.is_undone(notice) => {
                    return noted(State::Uncertain, notice).in_doubt(Qualifier::NoteUnclear);
                }
                _ => {}
            }
        }
        if let Some(remark) = self.term_that_ran_out() {
            let note = Some(remark.clone());
            return Status { note, ..Status::new(State::Uncertain, None) }.in_doubt(Qualifier::TermRanOut);
        }
        let undone = self.revivals().find(|(notice, _)| notice.has_come(self.date)).map(|(notice, is_suspension)| {
            (notice, if is_suspension { Qualifier::RepealSuspended } else { Qualifier::RepealUndone })
        });
        let in_part = || self.current().find(|notice| matches!(notice.claim, Claim::EndsInPart(_)));
        let how = |notice: &Notice| {
            if REPEALS.is_in(&plain(notice.paragraph)) { Qualifier::RepealedInPart } else { Qualifier::CutBack }
        };
        let since = self.norm.metadata.in_force_from;
        match undone.or_else(|| in_part().map(|notice| (notice, how(notice)))) {
            Some((notice, qualifier)) => {
                Status { since, act: None, qualifier: Some(qualifier), ..noted(State::InForce, notice) }
            }
            None => Status::new(State::InForce, since),
        }
    }

    fn term_that_ran_out(&self) -> Option<&String> {
        let has_run_out = |remark: &&String| {
            let text = plain(remark);
            TERM.is_in(&text) && day_after_term(&text).is_some_and(|end| end <= self.date) && listings(&text).is_empty()
        };
        let is_extended = || self.norm.opening_note().iter().any(|note| plain(note).contains("prorrog"));
        self.norm.remarks.iter().find(has_run_out).filter(|_| !is_extended())
    }

    pub(super) fn struck(&self) -> Vec<Mention> {
        let places = |notice: &Notice| match &notice.claim {
            Claim::EndsInPart(places) => places.clone(),
            _ => Vec::new(),
        };
        self.current().flat_map(places).collect()
    }
}
