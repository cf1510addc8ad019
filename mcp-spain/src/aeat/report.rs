//! The calendar's answer: its summary, tables and notes.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use mcp_common::text::{count, list};
use mcp_common::{Answer, Source, Table};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};

use super::engine::{Due, Engine};
use super::ics;
use super::period::Period;
use super::question::{Listed, Question};
use super::taxpayer::{Taxpayer, Territory};
use crate::holidays::with_weekday;

const DAYS_IN_SUMMARY: usize = 8;
const CONDITIONS_IN_SUMMARY: usize = 6;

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

pub(super) fn report(engine: Engine, question: &Question, as_ics: bool) -> Answer<Calendar> {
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
    let summary = match &listed[..] {
        [] => nothing_due(engine, question),
        [only] => one_return(only),
        _ => overview(question, &listed),
    };
    let summary = [vec![summary], just_after(question, &question.just_after(engine))].concat().join(" ");
    let dues: Vec<Due> = listed.iter().map(|entry| entry.due).collect();
    let details = question.forms.iter().filter_map(|form| Some(format!("{}: {}", form.model, form.details.as_ref()?)));
    let answer = Answer::new(summary, calendar(listed))
        .notes(territory_note)
        .notes(assumptions(engine, question, &dues))
        .notes(caveats(engine, &dues))
        .notes(details);
    dues.iter().filter_map(|due| due.published_in).fold(answer, |answer, name| answer.source(Source::new(name)))
}

fn one_return(entry: &Listed) -> String {
    let due = &entry.due;
    let moved = (due.deadline != due.nominal).then(|| format!(", moved from {}", with_weekday(due.nominal)));
    let deadline = format!(
        "Modelo {} for {} is due on {} ({}{}).",
        due.form.model,
        due.declared(),
        with_weekday(due.deadline),
        due.deadline_is(),
        moved.unwrap_or_default()
    );
    let debit = due.debit.map(|debit| format!("To pay by direct debit, file by {debit} ({}).", due.debit_is()));
    let applies = entry.applies().map(|applies| format!("It applies {applies}."));
    [Some(deadline), debit, applies].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Returns by how sure it is that this taxpayer files them.
#[derive(Default)]
struct Certainty<'a> {
    sure: Vec<&'a Listed>,
    /// The form is due, but whether monthly or quarterly is open.
    by_volume: Vec<&'a Listed>,
    conditional: Vec<&'a Listed>,
}

impl<'a> Certainty<'a> {
    fn of(taxpayer: &Taxpayer, listed: &'a [Listed]) -> Self {
        let mut groups = Self::default();
        for entry in listed {
            if entry.condition.is_none() || !taxpayer.is_described() {
                groups.sure.push(entry);
            } else if taxpayer.has_any(entry.due.form.certain_with.as_slice()) {
                groups.by_volume.push(entry);
            } else {
                groups.conditional.push(entry);
            }
        }
        groups
    }
}

fn overview(question: &Question, listed: &[Listed]) -> String {
    let Certainty { sure, by_volume, conditional } = Certainty::of(&question.taxpayer, listed);
    let scope = scope(question);
    let (opening, volume_lead) = match (sure.is_empty(), by_volume.is_empty()) {
        (false, _) => {
            (Some(format!("{} due {scope}. {}.", count(sure.len(), "return"), by_day(&sure))), "Also due".to_owned())
        }
        (true, is_all_open) => (is_all_open.then(|| format!("No return is certain {scope}.")), format!("Due {scope}")),
    };
    let conditions = by_condition(&conditional);
    let conditions = if !conditions.is_empty() && (sure.is_empty() || conditions.len() <= CONDITIONS_IN_SUMMARY) {
        Some(format!("Only under a condition: {}.", conditions.join("; ")))
    } else {
        in_brief("Only under a condition", &conditional)
    };
    let by_volume = in_brief(&format!("{volume_lead}, monthly or quarterly by volume"), &by_volume);
    [opening, by_volume, conditions].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Sentences on the returns that the range narrowly leaves out.
fn just_after(question: &Question, listed: &[Listed]) -> Vec<String> {
    let Some(last) = listed.last() else { return Vec::new() };
    let Certainty { sure, by_volume, conditional } = Certainty::of(&question.taxpayer, listed);
    let mut cut_offs: BTreeMap<(Date, &str), BTreeSet<&str>> = BTreeMap::new();
    for Listed { due, .. } in listed {
        if let Some(day) = due.debit {
            cut_offs.entry((day, due.debit_is())).or_default().insert(&due.form.model);
        }
    }
    let due = [
        (!sure.is_empty()).then(|| format!("Due just after the range, on {}.", by_day(&sure))),
        in_brief("Just after the range, monthly or quarterly by volume", &by_volume),
        in_brief("Just after the range and only under a condition", &conditional),
    ];
    let cut_offs = cut_offs
        .into_iter()
        .map(|((day, status), models)| format!("To pay {} by direct debit, file by {day} ({status}).", list(models)));
    let how_to_list = format!("`date_to` {} lists them.", last.due.deadline);
    due.into_iter().flatten().chain(cut_offs).chain([how_to_list]).collect()
}

fn in_brief(lead: &str, listed: &[&Listed]) -> Option<String> {
    let models: BTreeSet<&str> = listed.iter().map(|entry| entry.due.form.model.as_str()).collect();
    listed.first().map(|first| format!("{lead}, the first on {}: {}.", first.due.deadline, list(models)))
}

/// "303 if letting business premises (4 returns, the first on 2027-02-01, published)", once for each form.
fn by_condition(listed: &[&Listed]) -> Vec<String> {
    let mut forms: BTreeMap<(&str, &str), (Due, usize)> = BTreeMap::new();
    for Listed { due, condition } in listed.iter().copied() {
        forms.entry((due.form.model.as_str(), condition.unwrap_or_default())).or_insert((*due, 0)).1 += 1;
    }
    let phrases = forms.into_iter().map(|((model, condition), (first, returns))| {
        let several = if returns > 1 { format!("{returns} returns, the first on ") } else { String::new() };
        format!("{model} if {condition} ({several}{}, {})", first.deadline, first.deadline_is())
    });
    phrases.collect()
}

/// "2026-04-20: 130, 303 (1T 2026); 2026-06-30: 100 (2025)".
fn by_day(listed: &[&Listed]) -> String {
    let days: Vec<&[&Listed]> = listed.chunk_by(|a, b| a.due.deadline == b.due.deadline).collect();
    let of_day = |day: &&[&Listed]| {
        let mut periods: BTreeMap<(i16, Period), (String, Vec<&str>)> = BTreeMap::new();
        for Listed { due, .. } in day.iter().copied() {
            periods.entry((due.year, due.period)).or_insert_with(|| (due.declared(), vec![])).1.push(&due.form.model);
        }
        let periods = periods.values().map(|(declared, models)| format!("{} ({declared})", models.join(", ")));
        let statuses: BTreeSet<&str> = day.iter().map(|entry| entry.due.deadline_is()).collect();
        let status = statuses.first().filter(|_| statuses.len() == 1).unwrap_or(&"partly computed");
        format!("{} ({status}): {}", day[0].due.deadline, periods.collect::<Vec<_>>().join(", "))
    };
    let mut parts: Vec<String> = days.iter().take(DAYS_IN_SUMMARY).map(of_day).collect();
    if days.len() > DAYS_IN_SUMMARY {
        parts.push(format!("and on {}", count(days.len() - DAYS_IN_SUMMARY, "later day")));
    }
    parts.join("; ")
}

fn nothing_due(engine: Engine, question: &Question) -> String {
    let scope = scope(question);
    let for_others = question.select(engine, &Taxpayer::default());
    let models: BTreeSet<&str> = for_others.iter().map(|entry| entry.due.form.model.as_str()).collect();
    if models.is_empty() {
        let among = if question.forms.is_empty() { "known here" } else { "asked for" };
        return format!("No modelo {among} is due {scope}.");
    }
    format!("With that business type and those traits, nothing is due {scope}. Other taxpayers file {}.", list(models))
}

fn scope(question: &Question) -> String {
    let declared = match (question.period, question.year) {
        (Some(period), Some(year)) => Some(format!("for {period} {year}")),
        (Some(period), None) => Some(format!("for {period}")),
        (None, year) => year.map(|year| format!("for the periods of {year}")),
    };
    let (from, to) = (question.from.map(|day| format!("from {day}")), question.to.map(|day| format!("up to {day}")));
    [declared, from, to].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn assumptions(engine: Engine, question: &Question, dues: &[Due]) -> Vec<String> {
    let taxpayer = &question.taxpayer;
    let hides_monthly = |due: &Due| {
        matches!(due.period, Period::Quarter(_))
            && due.form.filings.iter().any(|filing| taxpayer.may_file(filing) && taxpayer.finds_unusual(filing))
    };
    let monthly: BTreeSet<&str> = dues.iter().filter(|due| hides_monthly(due)).map(|due| &*due.form.model).collect();
    let is_last_quarter = question.period == Some(Period::Quarter(4)) && question.forms.is_empty();
    let idle = taxpayer.idle_traits(&engine.catalogue.forms);
    let notes = [
        (!idle.is_empty()).then(|| format!("Not used, as they decide no form of this business type: {}.", list(idle))),
        (!monthly.is_empty()).then(|| format!("Assumed quarterly: {}. Some traits make them monthly.", list(monthly))),
        is_last_quarter.then(|| "The annual summaries, also due early in the year, are under period 0A.".to_owned()),
        (question.forms.is_empty() && !taxpayer.is_described())
            .then(|| "Give `business_type` and `traits` for one taxpayer's forms.".to_owned()),
    ];
    notes.into_iter().flatten().collect()
}

/// What a reader must know before relying on these dates.
pub(super) fn caveats(engine: Engine, dues: &[Due]) -> Vec<String> {
    let computed = || dues.iter().filter(|due| due.published_in.is_none());
    let unordered: BTreeSet<&str> =
        computed().filter(|due| due.window.by_yearly_order).map(|due| &*due.form.model).collect();
    let unlisted = computed().map(|due| due.deadline.year()).find(|year| !engine.holidays.is_published(*year));
    let notes = [
        (!unordered.is_empty()).then(|| {
            format!("A yearly order that was not seen sets {}: the usual dates are given, unverified.", list(unordered))
        }),
        unlisted.map(|year| format!("The holidays of {year} are taken to be the usual ones.")),
        dues.iter().any(|due| !due.window.never_moves).then(|| {
            "Dates are nationwide: a regional or local holiday on the last day extends it for those it affects."
                .to_owned()
        }),
    ];
    let notices = engine.catalogue.notices.iter();
    let notices = notices.filter(|notice| dues.iter().any(|due| notice.concerns(due.form, due.year)));
    notes.into_iter().flatten().chain(notices.map(|notice| notice.text.clone())).collect()
}
