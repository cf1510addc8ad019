//! The answer of `verify_invoice_records`.

use jiff::civil::Date;
use mcp_common::text::{count, list};
use mcp_common::{Answer, Paging, Result, Source, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::audit::{Audit, FindingRow, RecordRow};
use super::finding::{Effect, Findings};
use super::hash::HashStatus;
use crate::model::data_file::Rules;
use crate::tools::verifactu::data::Verifactu;

const FINDINGS_WITH_RECORDS: usize = 10;

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(in crate::tools::verifactu) enum Show {
    #[default]
    Records,
    Findings,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::tools::verifactu) struct Verification {
    record_count: usize,
    wrong_hashes: usize,
    /// Every hash is right, and every link within the file holds.
    chain_intact: bool,
    /// The number of the record at which the chain first breaks.
    first_broken_link: Option<usize>,
    finding_count: usize,
    findings: Table<FindingRow>,
    records: Table<RecordRow>,
    checked_on: String,
}

pub(in crate::tools::verifactu) fn answer(
    audit: Audit,
    rules: &Rules<Verifactu>,
    today: Date,
    show: Show,
    paging: &Paging,
) -> Result<Answer<Verification>> {
    let wrong_hashes = audit.records.iter().filter(|record| record.hash == HashStatus::Wrong).count();
    let [verdict, gravest] = validation(&audit);
    let [hashes, first_break] = integrity(&audit, wrong_hashes);
    let events = (audit.events > 0).then(|| format!("Not checked: {}.", count(audit.events, "event record")));
    let tolerated = (wrong_hashes > 0 && gravest.is_none())
        .then(|| "For a wrong hash alone, AEAT accepts a record with errors.".to_owned());
    let findings = [hashes, first_break, verdict, events, gravest, tolerated].into_iter().flatten().collect();
    let is_first_page = paging.offset() == 0;
    let mut notes = if is_first_page { notes(&audit, show) } else { Vec::new() };
    notes.extend(rules.stale_note(today));
    let mut verification = Verification {
        record_count: audit.records.len(),
        wrong_hashes,
        chain_intact: audit.breaks == 0,
        first_broken_link: audit.findings[..audit.breaks].first().and_then(|finding| finding.record),
        finding_count: audit.findings.len(),
        findings: audit.findings.into(),
        records: Table::default(),
        checked_on: rules.checked_on.to_string(),
    };
    if show == Show::Records {
        verification.records = audit.records.into();
        verification.findings.truncate(if is_first_page { FINDINGS_WITH_RECORDS } else { 0 });
    }
    let answer = Answer::told(findings, verification).notes(notes).source(Source::new(&rules.validation.basis));
    match show {
        Show::Records => answer.paged(paging, |verification| &mut verification.records),
        Show::Findings => answer.paged(paging, |verification| &mut verification.findings),
    }
}

/// What the hashes show, and where the chain first breaks.
fn integrity(audit: &Audit, wrong_hashes: usize) -> [Option<String>; 2] {
    let total = audit.records.len();
    let hashes = match (total, wrong_hashes) {
        (1, 0) => "The record's hash is right".to_owned(),
        (1, _) => {
            format!("The record lacks the hash that its fields give, {}", audit.records[0].computed_hash)
        }
        (_, 0) => format!("All {total} hashes are right"),
        (_, 1) => format!("1 of {total} hashes is wrong"),
        _ => format!("{wrong_hashes} of {total} hashes are wrong"),
    };
    let first_break = audit.findings[..audit.breaks].first();
    let hashes = match audit.starts.count {
        _ if first_break.is_some() || total == 1 => format!("{hashes}."),
        chains @ 2.. => format!("{hashes}, in {chains} separate chains (by issuer and installation), each intact."),
        _ => format!("{hashes} and the chain is intact."),
    };
    [Some(hashes), first_break.map(|first| format!("The chain first breaks at {}.", describe(first)))]
}

/// What AEAT would do, and the gravest finding.
fn validation(audit: &Audit) -> [Option<String>; 2] {
    let others = &audit.findings[audit.breaks..];
    let Some(gravest) = others.first() else {
        let other = if audit.breaks == 0 { "" } else { "other " };
        return [Some(format!("No {other}problem was found by the checks that can be made offline.")), None];
    };
    let outcome = if gravest.effect == Effect::SubmissionRejected {
        "AEAT would reject the whole submission".to_owned()
    } else {
        let outcomes = [
            (Effect::RecordRejected, "would be rejected"),
            (Effect::AcceptedWithErrors, "would be accepted with errors"),
            (Effect::Warning, "earned only warnings"),
        ];
        list(outcomes.iter().filter_map(|(effect, outcome)| {
            let records = audit.records.iter().filter(|record| record.effect == Some(*effect)).count();
            (records > 0).then(|| format!("{} {outcome}", count(records, "record")))
        }))
    };
    [Some(format!("{outcome}.")), Some(format!("The gravest finding is in {}.", describe(gravest)))]
}

fn describe(finding: &FindingRow) -> String {
    let place = match (finding.record, &finding.invoice) {
        (Some(record), Some(invoice)) => format!("record {record} ({invoice})"),
        _ => "the submission".to_owned(),
    };
    let code = finding.code.map(|code| format!(" (error {code})")).unwrap_or_default();
    format!("{place}: {}{code}", finding.problem)
}

fn notes(audit: &Audit, show: Show) -> Vec<String> {
    let mut notes = Vec::new();
    let left_out = audit.findings.len().saturating_sub(FINDINGS_WITH_RECORDS);
    if show == Show::Records && left_out > 0 {
        notes.push(format!("{} left out: `show` set to findings lists them all.", count(left_out, "finding")));
    }
    if let Some(first) = audit.starts.open.first() {
        let others = match audit.starts.open.len() - 1 {
            0 => String::new(),
            more => format!(", nor were those that start {}", count(more, "other chain")),
        };
        notes
            .push(format!("Record {first} follows one that is not in the file, so that link was not checked{others}."));
    }
    if audit.is_cut {
        notes.push(format!("After {} findings of a record, only the first of each code is kept.", Findings::MOST));
    }
    notes.extend(
        audit.encoding.as_ref().map(|name| format!("The XML declares {name}. AEAT takes only UTF-8 (error 4119).")),
    );
    let signatures = if audit.is_signed { "whether the signatures verify, " } else { "" };
    notes.push(format!(
        "Nothing was sent. Not checked: {signatures}AEAT's census of NIFs and VAT numbers, the records and \
         agreements that it holds, and whether these were sent on time."
    ));
    if audit.findings.iter().any(|finding| finding.code.is_some()) {
        notes.push("Codes are matched from AEAT's documents, and were not tried against its service.".to_owned());
    }
    if show == Show::Records && audit.records.iter().any(|record| record.qr_url.is_some()) {
        notes.push(
            "QR addresses are for production (tests use prewww2.aeat.es). The service is inferred: ValidarQR for a \
             VERI*FACTU system, ValidarQRNoVerifactu for any other."
                .to_owned(),
        );
    }
    notes
}
