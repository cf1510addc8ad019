//! The calendar's answer, as tables or as an iCalendar file.

use std::borrow::Cow;
use std::collections::BTreeSet;

use jiff::civil::Date;
use mcp_common::{Answer, Source, Table};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};

use super::engine::{Due, Engine};
use super::ics;
use super::notes::{assumptions, caveats};
use super::question::{Listed, Question};
use super::summary::summary;
use super::taxpayer::Territory;

/// What is shown is derived from `listed` when it is sent, so each page has its own forms or a whole iCalendar file.
pub(super) struct Calendar {
    pub(super) listed: Vec<Listed>,
    as_ics: bool,
    checked_on: Date,
}

#[derive(Default, Serialize, JsonSchema)]
struct Shown {
    deadlines: Table<DeadlineRow>,
    forms: Table<FormRow>,
    /// An iCalendar file, in place of the tables.
    ics: Option<String>,
    checked_on: String,
}

#[derive(Serialize, JsonSchema)]
struct DeadlineRow {
    model: &'static str,
    year: i16,
    period: String,
    opens: Option<String>,
    deadline: String,
    deadline_status: &'static str,
    direct_debit_until: Option<String>,
    direct_debit_status: Option<&'static str>,
    applies: Option<String>,
}

#[derive(Serialize, JsonSchema, PartialEq, Eq, PartialOrd, Ord)]
struct FormRow {
    model: &'static str,
    name: &'static str,
    basis: &'static str,
}

impl Serialize for Calendar {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut shown = Shown { checked_on: self.checked_on.to_string(), ..Shown::default() };
        if self.as_ics && !self.listed.is_empty() {
            shown.ics = Some(ics::calendar(&self.listed, self.checked_on));
        } else {
            let forms = self.listed.iter().map(|entry| entry.due.form);
            let forms = forms.map(|form| FormRow { model: &form.model, name: &form.name, basis: &form.basis });
            shown.forms = forms.collect::<BTreeSet<_>>().into_iter().collect();
            shown.deadlines = self.listed.iter().map(DeadlineRow::from).collect();
        }
        shown.serialize(serializer)
    }
}

impl JsonSchema for Calendar {
    fn schema_name() -> Cow<'static, str> {
        "Calendar".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Shown::json_schema(generator)
    }
}

impl From<&Listed> for DeadlineRow {
    fn from(entry: &Listed) -> Self {
        let due = &entry.due;
        Self {
            model: &due.form.model,
            year: due.year,
            period: due.period.to_string(),
            opens: due.opens.map(|day| day.to_string()),
            deadline: due.deadline.to_string(),
            deadline_status: due.deadline_is(),
            direct_debit_until: due.debit.map(|day| day.to_string()),
            direct_debit_status: due.debit.map(|_| due.debit_is()),
            applies: entry.applies(),
        }
    }
}

pub(super) fn answer(engine: Engine, question: &Question, as_ics: bool) -> Answer<Calendar> {
    let calendar = |listed| Calendar { listed, as_ics, checked_on: engine.checked_on() };
    let territories = &engine.catalogue.territories;
    let territory_note = match question.territory {
        Territory::Common => None,
        Territory::Canarias => Some(territories.igic.clone()),
        Territory::CeutaMelilla => Some(territories.ipsi.clone()),
        Territory::Basque | Territory::Navarra => {
            let summary = format!("AEAT's dates do not apply there, so none is given. {}", territories.foral);
            return Answer::new(summary, calendar(Vec::new()));
        }
    };
    let only_vat = !question.forms.is_empty() && question.forms.iter().all(|form| form.is_vat);
    if let Some(note) = territory_note.as_ref().filter(|_| only_vat) {
        return Answer::new(note, calendar(Vec::new()));
    }

    let listed = question.select(engine, &question.taxpayer);
    let (findings, just_after) = summary(engine, question, &listed);
    let dues: Vec<Due> = listed.iter().map(|entry| entry.due).collect();
    let details = question.forms.iter().filter_map(|form| Some(format!("{}: {}", form.model, form.details.as_ref()?)));
    let answer = Answer::told(findings, calendar(listed))
        .notes(just_after)
        .notes(territory_note)
        .notes(assumptions(engine, question, &dues))
        .notes(caveats(engine, &dues))
        .notes(details);
    dues.iter().filter_map(|due| due.published_in).fold(answer, |answer, name| answer.source(Source::new(name)))
}
