//! The answer of `validate_identifier`.

use mcp_common::{Answer, Table, text};
use schemars::JsonSchema;
use serde::Serialize;

use super::pasted::{Pasted, Value};
use super::vies::{self, Enquiry, ViesRow};
use crate::model::identifiers::{Kind, Outcome, VatNumber, Verdict};

/// Longer than any identifier with its separators.
const SHOWN_CHARS: usize = 50;
const NAMED_IN_SUMMARY: usize = 3;

#[derive(Serialize, JsonSchema)]
pub(super) struct Validated {
    /// A result is valid, not valid or not checked.
    vies: Table<ViesRow>,
    pub(super) identifiers: Table<Row>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Row {
    value: String,
    kind: Kind,
    /// Null when there is no check to apply.
    valid: Option<bool>,
    normalized: String,
    problem: Option<String>,
    remarks: Option<String>,
    /// The name in its row of a pasted table.
    beside: Option<String>,
}

/// `outcomes` are those of the pasted values. `enquiries` is missing unless VIES was to be asked.
pub(super) fn answer(pasted: &Pasted, outcomes: Vec<Outcome>, enquiries: Option<&[Enquiry]>) -> Answer<Validated> {
    let mut notes = enquiries.map(vies::notes).unwrap_or_default();
    let enquiries = enquiries.unwrap_or_default();
    let with_enquiry = |(value, outcome)| {
        let number = VatNumber::of(&outcome);
        let enquiry = enquiries.iter().find(|enquiry| Some(&enquiry.number) == number.as_ref());
        (row(value, outcome, enquiry), enquiry.is_some())
    };
    let rows: Vec<(Row, bool)> = pasted.values.iter().zip(outcomes).map(with_enquiry).collect();
    let offline: Vec<&Row> = rows.iter().filter(|(_, was_sent)| !was_sent).map(|(row, _)| row).collect();
    notes.extend(notes_on_checks(&offline));
    if !pasted.headings.is_empty() {
        notes.push(format!("Skipped as headings: {}.", named(&pasted.headings)));
    }
    if pasted.has_other_figures {
        notes.push("Cells with other figures, such as telephones or dates, were left out.".to_owned());
    }
    let mut findings = Vec::from_iter((!enquiries.is_empty()).then(|| vies::summary(enquiries)));
    findings
        .extend((!enquiries.is_empty() && !offline.is_empty()).then(|| "The rest was not sent to VIES.".to_owned()));
    let mut faults =
        if offline.is_empty() && !enquiries.is_empty() { Vec::new() } else { verdicts(&offline) }.into_iter();
    findings.extend(faults.next().into_iter().chain(without_identifier(&pasted.rows_without)));
    let validated = Validated {
        vies: enquiries.iter().map(ViesRow::from).collect(),
        identifiers: rows.into_iter().map(|(row, _)| row).collect(),
    };
    Answer::told_after(findings, faults.collect(), validated).notes(notes)
}

fn notes_on_checks(rows: &[&Row]) -> Vec<String> {
    let mut notes = Vec::new();
    if rows.iter().any(|row| row.valid == Some(true)) {
        notes.push("Valid means well formed. No register was asked whether it was issued, or to whom.".to_owned());
    }
    if rows.iter().any(|row| matches!(row.kind, Kind::SocialSecurity | Kind::EmployerAccount)) {
        notes.push("The Social Security check is the one in common use; no official text of it is known.".to_owned());
    }
    notes
}

fn row(&Value { text: value, beside }: &Value, outcome: Outcome, enquiry: Option<&Enquiry>) -> Row {
    let Outcome { kind, normalized, verdict, mut remarks } = outcome;
    let (valid, problem) = match verdict {
        _ if kind == Kind::EuVat && enquiry.is_some() => (enquiry.and_then(Enquiry::verdict), None),
        Verdict::Valid => (Some(true), None),
        Verdict::Invalid(problem) => (Some(false), Some(problem)),
        Verdict::Unchecked(reason) => {
            remarks.insert(0, reason.to_owned());
            (None, None)
        }
    };
    let remarks = (!remarks.is_empty()).then(|| remarks.join("; "));
    Row {
        value: shown(value),
        kind,
        valid,
        normalized: shown(&normalized),
        problem,
        remarks,
        beside: beside.map(shown),
    }
}

fn shown(text: &str) -> String {
    text::truncate(text, SHOWN_CHARS).into_owned()
}

fn without_identifier(rows: &[&str]) -> Option<String> {
    (!rows.is_empty())
        .then(|| format!("No identifier was found in {}: {}.", text::count(rows.len(), "row"), named(rows)))
}

fn named(rows: &[&str]) -> String {
    text::some_of(rows.iter().map(|row| shown(row)), NAMED_IN_SUMMARY)
}

/// The verdict on them all, then the first faults.
fn verdicts(rows: &[&Row]) -> Vec<String> {
    if let [only] = rows {
        return vec![sentence(only)];
    }
    let having = |valid| rows.iter().copied().filter(move |row| row.valid == valid);
    let counts = [(Some(true), "valid"), (Some(false), "invalid"), (None, "not checkable")]
        .map(|(valid, word)| (having(valid).count(), word));
    let counts = counts.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} {word}"));
    let mut sentences = vec![format!("Of {} values: {}.", rows.len(), text::list(counts))];
    sentences.extend(having(Some(false)).take(NAMED_IN_SUMMARY).map(sentence));
    sentences
}

fn sentence(row: &Row) -> String {
    let (value, kind) = (&row.value, row.kind.name());
    let remarks = row.remarks.as_ref().map(|remarks| format!(" ({remarks})")).unwrap_or_default();
    let whose = row.beside.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
    match (&row.problem, row.valid) {
        (Some(problem), _) => format!("{value}{whose} is not a valid {kind}: {problem}."),
        (None, Some(_)) => format!("{} is a valid {kind}{remarks}.", row.normalized),
        (None, None) => format!("The {kind} {value} cannot be checked here{remarks}."),
    }
}
