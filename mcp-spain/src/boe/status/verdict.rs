//! Whether a norm is in force on a date, from its flags and its opening note.

use std::fmt::{self, Display};

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;

use super::changes::ends_the_whole;
use super::notice::{Notice, makes_exceptions};
use crate::boe::norm::{Block, Norm, Version};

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
    NotConsolidated,
}

/// Displays as what follows the norm's name: "is repealed since 2011-12-16, by …".
#[derive(Clone, Debug)]
pub(in crate::boe) struct Status {
    pub(super) state: State,
    /// When the state began or, for a norm that is not yet in force, when it will end.
    pub(super) since: Option<Date>,
    /// The id of the act that brought it about.
    pub(super) act: Option<String>,
    act_name: Option<String>,
    pub(super) has_exceptions: bool,
}

impl Status {
    /// An end for which the BOE gives no date is reported on every date, and says that it has none.
    pub(in crate::boe) fn on(norm: &Norm, date: Date) -> Self {
        let start = norm.metadata.in_force_from;
        let has_come = |end: &Self| end.since.is_none_or(|since| since <= date);
        // A norm can be repealed before it ever comes into force.
        let (dated, undated): (Vec<_>, Vec<_>) =
            Self::ends(norm).into_iter().filter(has_come).partition(|end| end.since.is_some());
        if let Some(end) = dated.into_iter().next() {
            return end;
        }
        if start.or(norm.metadata.published).is_some_and(|start| date < start) {
            return Self::new(State::NotYetInForce, start);
        }
        let current = norm.opening_blocks().filter_map(|block| block.wording_on(date));
        let suspension = current.filter_map(|note| Self::of_note(norm, note)).find(|s| s.state == State::Suspended);
        undated.into_iter().next().or(suspension).unwrap_or(Self::new(State::InForce, start))
    }

    pub(in crate::boe) fn is_in_force(&self) -> bool {
        self.state == State::InForce
    }

    /// Every end that the BOE records, past or to come, the most formal first.
    pub(super) fn ends(norm: &Norm) -> Vec<Self> {
        let flags = &norm.metadata;
        let mut noted: Vec<Self> =
            norm.opening_blocks().filter_map(Block::latest).filter_map(|note| Self::of_note(norm, note)).collect();
        noted.retain(|status| status.state != State::Suspended);
        let mut ends = Vec::new();
        for (state, is_flagged, day) in
            [(State::Annulled, flags.annulled, flags.annulled_on), (State::Repealed, flags.repealed, flags.repealed_on)]
        {
            // The note's date wins: the flag's is the day on which the last exception ran out.
            if let Some(at) = noted.iter().position(|status| status.state == state) {
                let mut end = noted.remove(at);
                let note_names_no_day = norm.opening_blocks().filter_map(Block::latest).all(|note| !names_a_day(note));
                end.since = day.filter(|_| note_names_no_day && !end.has_exceptions).or(end.since);
                ends.push(end);
            } else if is_flagged {
                let act = norm.later.iter().find(|reference| ends_the_whole(reference, state));
                ends.push(Self::new(state, day).by(norm, act.map(|reference| reference.id.as_str())));
            }
        }
        ends.append(&mut noted);
        if ends.is_empty() && flags.spent {
            ends.push(Self::new(State::Expired, flags.repealed_on));
        }
        ends
    }

    fn new(state: State, since: Option<Date>) -> Self {
        Self { state, since, act: None, act_name: None, has_exceptions: false }
    }

    fn of_note(norm: &Norm, note: &Version) -> Option<Self> {
        let (paragraph, notice) = note.notes_and_paragraphs().find_map(|text| Some((text, Notice::read(text)?)))?;
        // Editors sometimes add a paragraph to an old version, whose own act and date then say nothing of it.
        let is_own_version = note.act != norm.metadata.id && paragraph.contains(&note.act);
        let since = notice.from.or(is_own_version.then_some(note.in_force_from));
        if notice.state == State::Expired && !is_own_version {
            return Some(Self::new(notice.state, since));
        }
        let cited = paragraph
            .split("Ref. ")
            .nth(1)
            .and_then(|rest| rest.split(|c: char| c != '-' && !c.is_ascii_alphanumeric()).next());
        let has_exceptions = note.notes_and_paragraphs().any(makes_exceptions);
        Some(Self { has_exceptions, ..Self::new(notice.state, since).by(norm, cited.filter(|id| !id.is_empty())) })
    }

    fn by(self, norm: &Norm, act: Option<&str>) -> Self {
        let act_name = act.and_then(|id| norm.act_name(id));
        Self { act: act.map(str::to_owned), act_name: act_name.map(str::to_owned), ..self }
    }

    /// "repealed from 2011-12-16 by …", which reads the same of the past and of the future.
    pub(super) fn event(&self) -> String {
        let what = match self.state {
            State::Repealed => "repealed",
            State::Annulled => "annulled",
            State::Superseded => "superseded",
            State::Suspended => "suspended",
            _ => "expired",
        };
        let when = self.since.map_or(" (the BOE gives no date)".to_owned(), |day| format!(" from {day}"));
        let by = match (&self.act_name, &self.act) {
            (Some(name), Some(id)) => format!(" by {name} ({id})"),
            (None, Some(id)) => format!(" by {id}"),
            _ => String::new(),
        };
        let exceptions = if self.has_exceptions { ", with exceptions that its opening note gives" } else { "" };
        format!("{what}{when}{by}{exceptions}")
    }
}

impl Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.state, self.since) {
            (State::InForce, Some(day)) => write!(f, "is in force, since {day}"),
            (State::InForce, None) => write!(f, "is in force"),
            (State::NotYetInForce, Some(day)) => write!(f, "is not in force until {day}"),
            (State::NotYetInForce, None) => write!(f, "is not yet in force"),
            (State::Expired, _) => write!(f, "is no longer in force: it {}", self.event()),
            _ => write!(f, "is {}", self.event()),
        }
    }
}

fn names_a_day(note: &Version) -> bool {
    note.notes_and_paragraphs().filter_map(Notice::read).any(|notice| notice.from.is_some())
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
