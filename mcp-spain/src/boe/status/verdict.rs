//! Whether a norm is in force on a date, from its flags and its opening note.

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;

use super::changes::ends_the_whole;
use super::notice::{Claim, Notice, Subject, notices};
use super::survivors::{Survivors, Term};
use crate::boe::norm::{Block, Mention, Norm, Pattern, Version, day_after_term, day_after_years, pattern, plain};

static REPEALS: Pattern = pattern!(r"derogad|se derogan?\b");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(in crate::boe) enum State {
    InForce,
    NotYetInForce,
    Suspended,
    Repealed,
    Annulled,
    Superseded,
    Expired,
    Uncertain,
    NotConsolidated,
}

/// Displays as what follows the norm's name: "is repealed from 2011-12-16 by …".
#[derive(Clone, Debug)]
pub(in crate::boe) struct Status {
    pub(super) state: State,
    /// When the state began or, for a norm that is not yet in force, when it will end.
    pub(super) since: Option<Date>,
    /// The act that brought it about.
    pub(super) act: Option<Act>,
    /// The paragraph of the opening note that it rests on.
    pub(super) note: Option<String>,
    pub(super) qualifier: Option<Qualifier>,
    pub(super) survivors: Survivors,
    /// Places that the note says have ended by themselves.
    pub(super) struck: Vec<Mention>,
    /// The BOE's flags, too, have the norm as ended by the date.
    pub(super) is_flagged: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Act {
    pub(super) id: String,
    pub(super) name: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Qualifier {
    RepealedInPart,
    /// Part of it was annulled, suspended or left without effect.
    CutBack,
    RepealSuspended,
    RepealUndone,
    /// The note has words that may narrow an end, put it off or take it back.
    NoteUnclear,
    /// The flags end the norm, and the note does not.
    RecordsDisagree,
    /// It has ended, perhaps after the date.
    EndUndated,
}

impl Status {
    pub(in crate::boe) fn on(norm: &Norm, date: Date) -> Self {
        let record = Record::new(norm, date);
        let start = norm.metadata.in_force_from;
        let (dated, undated): (Vec<_>, Vec<_>) = record.ends().into_iter().partition(|end| end.since.is_some());
        // A norm can be repealed before it ever comes into force.
        let status = if let Some(end) = record.weigh(dated.into_iter().filter(|end| end.since <= Some(date))) {
            end
        } else if start.or(norm.metadata.published).is_some_and(|start| date < start) {
            Self::new(State::NotYetInForce, start)
        } else {
            let end = record.weigh(undated.into_iter()).filter(|_| !is_within_its_term(norm, date));
            match end {
                Some(end) if norm.metadata.updated.is_some_and(|seen_ended| date < seen_ended) => {
                    end.in_doubt(Qualifier::EndUndated)
                }
                end => end.unwrap_or_else(|| record.short_of_an_end()),
            }
        };
        Self { struck: record.struck(), ..status }
    }

    pub(in crate::boe) fn is_in_force(&self) -> bool {
        self.state == State::InForce
    }

    pub(in crate::boe) fn is_uncertain(&self) -> bool {
        self.state == State::Uncertain
    }

    pub(super) fn has_ended(&self) -> bool {
        matches!(self.state, State::Repealed | State::Annulled | State::Superseded | State::Expired)
    }

    pub(super) fn act_id(&self) -> Option<&str> {
        self.act.as_ref().map(|act| act.id.as_str())
    }

    /// Every end that the BOE records, past or to come, and that stands on `date`.
    pub(super) fn ends(norm: &Norm, date: Date) -> Vec<Self> {
        Record::new(norm, date).ends()
    }

    fn new(state: State, since: Option<Date>) -> Self {
        let (survivors, struck) = (Survivors::default(), Vec::new());
        Self { state, since, act: None, note: None, qualifier: None, survivors, struck, is_flagged: false }
    }

    pub(super) fn of_notice(norm: &Norm, state: State, notice: &Notice) -> Self {
        let note = Some(notice.paragraph.to_owned());
        Self { note, ..Self::new(state, notice.since).by(norm, notice.act.as_deref()) }
    }

    fn by(self, norm: &Norm, id: Option<&str>) -> Self {
        let act = id.map(|id| Act { id: id.to_owned(), name: norm.act_name(id).map(str::to_owned) });
        Self { act, ..self }
    }

    fn in_doubt(self, why: Qualifier) -> Self {
        let qualifier = self.qualifier.filter(|_| self.state == State::Uncertain).or(Some(why));
        Self { note: self.note, qualifier, ..Self::new(State::Uncertain, None) }
    }
}

/// What the BOE says of a norm's force, as it bears on one day.
struct Record<'a> {
    norm: &'a Norm,
    date: Date,
    /// Those of the opening note as it now stands, then those of the note of that day.
    notices: Vec<Notice<'a>>,
}

impl<'a> Record<'a> {
    fn new(norm: &'a Norm, date: Date) -> Self {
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
    fn undoings(&self) -> impl Iterator<Item = (&Notice<'a>, bool)> {
        self.notices.iter().filter_map(|notice| match notice.claim {
            Claim::Undoes { is_suspension } if !(is_suspension && self.is_lifted(notice)) => {
                Some((notice, is_suspension))
            }
            _ => None,
        })
    }

    fn is_undone(&self, end: &Notice) -> bool {
        self.undoings().any(|(undoing, _)| undoing.has_come(self.date) && undoing.follows(end))
    }

    fn noted_end(&self, notice: &Notice) -> Option<Status> {
        let Claim::Ends { state, is_plain, survivors } = &notice.claim else { return None };
        if *state == State::Suspended || self.is_undone(notice) {
            return None;
        }
        // Unlike a suspension, an annulment of the repeal may reach back to the days before it.
        let may_be_void = self.undoings().any(|(undoing, is_suspension)| !is_suspension && undoing.follows(notice));
        let qualifier = (!is_plain || may_be_void).then_some(Qualifier::NoteUnclear);
        Some(Status { qualifier, survivors: survivors.clone(), ..Status::of_notice(self.norm, *state, notice) })
    }

    /// The most formal first.
    fn ends(&self) -> Vec<Status> {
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
    fn weigh(&self, ends: impl Iterator<Item = Status>) -> Option<Status> {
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

    fn short_of_an_end(&self) -> Status {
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
        let undone = self.undoings().find(|(notice, _)| notice.has_come(self.date)).map(|(notice, is_suspension)| {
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

    fn struck(&self) -> Vec<Mention> {
        let places = |notice: &Notice| match &notice.claim {
            Claim::EndsInPart(places) => places.clone(),
            _ => Vec::new(),
        };
        self.current().flat_map(places).collect()
    }
}

/// Whether the norm's title ("para 2024") or a remark ("hasta el 31 de diciembre") shows that it had not ended yet.
fn is_within_its_term(norm: &Norm, date: Date) -> bool {
    let remarked = norm.remarks.iter().filter_map(|remark| day_after_term(&plain(remark)));
    remarked.chain(day_after_years(&plain(&norm.metadata.title))).any(|end| date < end)
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;
    use crate::boe::norm::Metadata;

    fn norm(metadata: Metadata, notes: &[(Date, &str)]) -> Norm {
        let version = |&(day, text): &(Date, &str)| Version {
            act: "BOE-A-2010-1".into(),
            in_force_from: day,
            paragraphs: vec![format!("{text}. Ref. BOE-A-2010-1")],
            ..Version::default()
        };
        let block =
            Block { kind: "nota_inicial".into(), versions: notes.iter().map(version).collect(), ..Block::default() };
        let metadata = Metadata { in_force_from: Some(date(2005, 1, 1)), ..metadata };
        Norm { metadata, blocks: vec![block], ..Norm::default() }
    }

    fn states<const N: usize>(norm: &Norm, years: [i16; N]) -> [State; N] {
        years.map(|year| Status::on(norm, date(year, 1, 1)).state)
    }

    #[test]
    fn each_date_has_the_state_of_its_day() {
        let flags =
            Metadata { annulled: true, annulled_on: Some(date(2012, 1, 1)), spent: true, ..Metadata::default() };
        let notes = [
            (date(2008, 1, 1), "Norma suspendida"),
            (date(2010, 1, 1), "Se levanta la suspensión"),
            (date(2012, 1, 1), "Norma anulada"),
        ];
        assert_eq!(
            states(&norm(flags, &notes), [2004, 2005, 2008, 2010, 2012]),
            [State::NotYetInForce, State::InForce, State::Suspended, State::InForce, State::Annulled]
        );
    }

    #[test]
    fn the_date_in_the_note_comes_before_the_flags() {
        let flags = Metadata { repealed: true, repealed_on: Some(date(2020, 1, 1)), ..Metadata::default() };
        let notes = [(date(2010, 1, 1), "Norma derogada, con efectos de 1 de enero de 2012, salvo su anexo")];
        assert_eq!(states(&norm(flags, &notes), [2011, 2012]), [State::InForce, State::Repealed]);
    }

    #[test]
    fn a_repeal_that_was_undone_is_none() {
        let notes = [(date(2010, 1, 1), "Norma derogada"), (date(2010, 2, 1), "Se deja sin efecto la derogación")];
        assert_eq!(states(&norm(Metadata::default(), &notes), [2011]), [State::InForce]);
    }
}
