//! Whether a norm is in force on a date, from its flags and its opening note.

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;

use super::evidence::Record;
use super::notice::Notice;
use super::survivors::Survivors;
use crate::model::norm::{Mention, Norm, day_after_term, day_after_years, plain};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum State {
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
pub(crate) struct Status {
    pub(crate) state: State,
    /// When the state began or, for a norm that is not yet in force, when it will end.
    pub(crate) since: Option<Date>,
    /// The act that brought it about.
    pub(crate) act: Option<Act>,
    /// The paragraph of the opening note that it rests on.
    pub(super) note: Option<String>,
    pub(super) qualifier: Option<Qualifier>,
    pub(crate) survivors: Survivors,
    /// Places that the note says have ended by themselves.
    pub(super) struck: Vec<Mention>,
    /// The BOE's flags, too, have the norm as ended by the date.
    pub(super) is_flagged: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Act {
    pub(crate) id: String,
    pub(crate) name: Option<String>,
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
    /// A remark gives it a last day that has passed, and nothing records an end or an extension.
    TermRanOut,
}

impl Status {
    pub(crate) fn on(norm: &Norm, date: Date) -> Self {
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
                end => end.unwrap_or_else(|| record.while_not_ended()),
            }
        };
        Self { struck: record.struck(), ..status }
    }

    pub(crate) fn is_in_force(&self) -> bool {
        self.state == State::InForce
    }

    pub(crate) fn is_uncertain(&self) -> bool {
        self.state == State::Uncertain
    }

    pub(crate) fn has_ended(&self) -> bool {
        matches!(self.state, State::Repealed | State::Annulled | State::Superseded | State::Expired)
    }

    pub(crate) fn act_id(&self) -> Option<&str> {
        self.act.as_ref().map(|act| act.id.as_str())
    }

    /// Every end that the BOE records, past or to come, and that stands on `date`.
    pub(crate) fn ends(norm: &Norm, date: Date) -> Vec<Self> {
        Record::new(norm, date).ends()
    }

    pub(crate) fn new(state: State, since: Option<Date>) -> Self {
        let (survivors, struck) = (Survivors::default(), Vec::new());
        Self { state, since, act: None, note: None, qualifier: None, survivors, struck, is_flagged: false }
    }

    pub(super) fn of_notice(norm: &Norm, state: State, notice: &Notice) -> Self {
        let note = Some(notice.paragraph.to_owned());
        Self { note, ..Self::new(state, notice.since).by(norm, notice.act.as_deref()) }
    }

    pub(super) fn by(self, norm: &Norm, id: Option<&str>) -> Self {
        let act = id.map(|id| Act { id: id.to_owned(), name: norm.act_name(id).map(str::to_owned) });
        Self { act, ..self }
    }

    pub(super) fn in_doubt(self, why: Qualifier) -> Self {
        let qualifier = self.qualifier.filter(|_| self.state == State::Uncertain).or(Some(why));
        Self { note: self.note, qualifier, ..Self::new(State::Uncertain, None) }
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
    use crate::model::norm::{Block, Metadata, Version};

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
