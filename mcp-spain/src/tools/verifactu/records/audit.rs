//! Runs every check over a file of records.

use std::collections::HashMap;

use jiff::Timestamp;
use jiff::civil::Date;
use mcp_common::text::{declared_encoding, truncate};
use mcp_common::{Error, Result, call};
use roxmltree::{Document, Node};
use schemars::JsonSchema;
use serde::Serialize;

use super::chain::{self, Starts};
use super::finding::{Check, Effect, Finding, Findings};
use super::hash::{self, HashStatus};
use super::record::{Element, Kind, Record, date};
use super::{breakdown, common, header, invoice, layout, parties, qr, schema};
use crate::model::money::two_decimals;
use crate::model::xml;
use crate::tools::verifactu::data::Validation;

/// More than 8 MB of whole records can be.
const MAX_RECORDS: usize = 10_000;
/// Tags and attributes. 8 MB of records with no indentation and no prefixes have under 500,000.
const MAX_MARKUP: usize = 600_000;
const SHOWN_NUMBER_CHARS: usize = 61;
const SHOWN_PROBLEM_CHARS: usize = 400;

#[derive(Clone, Copy)]
pub(in crate::tools::verifactu) struct Clock {
    pub(in crate::tools::verifactu) now: Timestamp,
    pub(in crate::tools::verifactu) today: Date,
}

pub(in crate::tools::verifactu) struct Audit {
    pub(super) records: Vec<RecordRow>,
    /// Breaks of the chain in its order, then the rest, gravest first.
    pub(super) findings: Vec<FindingRow>,
    pub(super) breaks: usize,
    pub(super) starts: Starts,
    pub(super) events: usize,
    pub(super) is_signed: bool,
    /// Some record has so many findings that not all may have been kept.
    pub(super) is_cut: bool,
    /// The one that the file declares, unless that is UTF-8.
    pub(super) encoding: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct RecordRow {
    /// Its place in the file, from 1.
    record: usize,
    kind: Kind,
    invoice: String,
    date: Option<String>,
    total_eur: Option<String>,
    pub(super) hash: HashStatus,
    pub(super) computed_hash: String,
    /// The gravest of its findings.
    pub(super) effect: Option<Effect>,
    pub(super) qr_url: Option<String>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub(super) struct FindingRow {
    /// Null for the submission as a whole.
    pub(super) record: Option<usize>,
    pub(super) invoice: Option<String>,
    pub(super) code: Option<u16>,
    pub(super) effect: Effect,
    pub(super) problem: String,
    pub(super) check: Check,
}

pub(in crate::tools::verifactu) fn audit(text: &str, rules: &Validation, clock: Clock) -> Result<Audit> {
    let text = text.trim_start_matches(|c: char| c == '\u{feff}' || c.is_whitespace());
    let joined;
    let document = match xml::parse(text, MAX_MARKUP) {
        Ok(document) => document,
        Err(problem) => {
            joined = under_one_root(text);
            let refusal = |_| Error::caller(format!("`xml`: you {}", truncate(&problem, SHOWN_PROBLEM_CHARS)));
            xml::parse(&joined, MAX_MARKUP).map_err(refusal)?
        }
    };
    let encoding = declared_encoding(text.as_bytes()).filter(|label| !label.eq_ignore_ascii_case("UTF-8"));
    Ok(Audit {
        encoding: encoding.map(|label| truncate(label, 20).into_owned()),
        ..audit_document(&document, rules, clock)?
    })
}

/// Several records or files, one after another, as one document.
fn under_one_root(text: &str) -> String {
    let mut pieces = text.split("<?xml ");
    let first = pieces.next().unwrap_or_default();
    let rest: String = pieces.map(|piece| piece.split_once("?>").map_or(piece, |(_, body)| body)).collect();
    format!("<files>{first}{rest}</files>")
}

fn audit_document(document: &Document, rules: &Validation, clock: Clock) -> Result<Audit> {
    let named = |name: &'static str| document.descendants().filter(move |node| node.has_tag_name(name));
    let nodes: Vec<_> = document.descendants().filter_map(|node| Some((node, Kind::of(node)?))).collect();
    let events = named("RegistroEvento").count();
    check_count(nodes.len(), events)?;

    call::still_wanted()?;
    let mut general = Findings::default();
    let mut headers = HashMap::new();
    for node in document.descendants().filter(|node| is_submission(*node)) {
        call::still_wanted()?;
        schema::check(Element(node), &layout::SUBMISSION, &mut general);
        headers.insert(node.id(), header::check(Element(node), rules, clock.today, &mut general));
    }
    let records: Vec<Record> = nodes
        .into_iter()
        .map(|(node, kind)| Record::new(Element(node), kind, node.ancestors().find_map(|up| headers.get(&up.id()))))
        .collect();

    let mut found: Vec<Findings> = records.iter().map(|_| Findings::default()).collect();
    let order = chain::chronological(&records);
    let starts = chain::check(&records, &order, &mut found);
    let rows: Vec<RecordRow> = (1..)
        .zip(records.iter().zip(&mut found))
        .map(|(number, (record, findings))| {
            call::still_wanted().map(|()| check_record(number, record, rules, clock, findings))
        })
        .collect::<Result<_>>()?;

    let of_records = order.iter().flat_map(|&at| found[at].0.iter().map(move |finding| (Some(at), finding)));
    let (breaks, mut others): (Vec<_>, Vec<_>) = general
        .0
        .iter()
        .map(|finding| (None, finding))
        .chain(of_records)
        .partition(|(_, found)| found.check == Check::Chain);
    // Any fault outside the records costs the whole submission.
    let effect = |at: Option<usize>, finding: &Finding| {
        at.map_or(Effect::SubmissionRejected, |at| finding.effect(rules, records[at].is_on_request()))
    };
    others.sort_by_key(|(at, finding)| effect(*at, finding));
    let row = |&(at, finding): &(Option<usize>, &Finding)| FindingRow {
        record: at.map(|at| at + 1),
        invoice: at.map(|at| rows[at].invoice.clone()),
        code: finding.code,
        effect: effect(at, finding),
        problem: truncate(&finding.problem, SHOWN_PROBLEM_CHARS).into_owned(),
        check: finding.check,
    };
    Ok(Audit {
        findings: breaks.iter().chain(&others).map(row).collect(),
        breaks: breaks.len(),
        records: rows,
        starts,
        events,
        is_signed: records.iter().any(|record| record.xml.has("Signature")),
        encoding: None,
        is_cut: found.iter().chain([&general]).any(Findings::is_full),
    })
}

/// By its name or, if that is misspelt, by what it holds.
fn is_submission(node: Node) -> bool {
    node.has_tag_name(layout::SUBMISSION.name)
        || ["Cabecera", "RegistroFactura"].iter().all(|name| Element(node).has(name))
}

fn check_count(records: usize, events: usize) -> Result<()> {
    let problem = match (records, events) {
        (0, 0) => "has no RegistroAlta or RegistroAnulacion, so nothing was checked. Give the text of Verifactu \
                   records: not a file's name (on the command line, write xml=@FILE), a Facturae or TicketBAI \
                   invoice, or AEAT's reply"
            .to_owned(),
        (0, _) => "has only event records (RegistroEvento), which are not checked".to_owned(),
        (..=MAX_RECORDS, _) => return Ok(()),
        _ => format!("has {records} records, and the limit is {MAX_RECORDS}"),
    };
    Err(Error::caller(format!("`xml` {problem}.")))
}

fn check_record(
    number: usize,
    record: &Record,
    rules: &Validation,
    clock: Clock,
    findings: &mut Findings,
) -> RecordRow {
    let (hash, computed_hash) = hash::check(record, findings);
    let layout = if record.kind == Kind::Issue { &layout::ISSUE } else { &layout::CANCELLATION };
    schema::check(record.xml, layout, findings);
    common::check(record, rules, clock, findings);
    parties::check(record, rules, findings);
    if record.kind == Kind::Issue {
        invoice::check(record, rules, clock.today, findings);
        breakdown::check(record, rules, clock.today, findings);
    }
    RecordRow {
        record: number,
        kind: record.kind,
        invoice: truncate(&record.id.number, SHOWN_NUMBER_CHARS).into_owned(),
        date: date(&record.id.date).map(|day| day.to_string()),
        total_eur: record.xml.amount("ImporteTotal").map(two_decimals),
        hash,
        computed_hash,
        effect: findings.0.iter().map(|finding| finding.effect(rules, record.is_on_request())).min(),
        qr_url: qr::address(record),
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn an_ipsi_line_with_no_regime_is_rejected_only_from_2027() {
        let xml = "<RegistroAlta><Desglose><DetalleDesglose><Impuesto>02</Impuesto></DetalleDesglose></Desglose></RegistroAlta>";
        let outcome = |today| {
            let rules = &crate::tools::verifactu::data::load().unwrap().validation;
            let findings = audit(xml, rules, Clock { now: Timestamp::UNIX_EPOCH, today }).unwrap().findings;
            findings.iter().find(|finding| finding.problem.contains("IPSI")).map(|found| (found.code, found.effect))
        };
        assert!(outcome(date(2026, 12, 31)) == Some((Some(2009), Effect::AcceptedWithErrors)));
        assert!(outcome(date(2027, 1, 1)) == Some((Some(1245), Effect::RecordRejected)));
    }

    #[test]
    fn verifactu_may_end_in_midyear_only_before_2027() {
        let xml = "<RegFactuSistemaFacturacion><Cabecera><RemisionVoluntaria><FechaFinVeriFactu>30-06-2026\
            </FechaFinVeriFactu></RemisionVoluntaria></Cabecera><RegistroAlta/></RegFactuSistemaFacturacion>";
        let is_refused = |xml: &str, today| {
            let rules = &crate::tools::verifactu::data::load().unwrap().validation;
            let findings = audit(xml, rules, Clock { now: Timestamp::UNIX_EPOCH, today }).unwrap().findings;
            findings.iter().any(|finding| finding.code == Some(4120))
        };
        assert!(!is_refused(xml, date(2026, 12, 31)) && is_refused(xml, date(2027, 1, 1)));
        let year_end = xml.replace("30-06", "31-12");
        assert!(!is_refused(&year_end, date(2027, 1, 1)) && is_refused(&year_end, date(2028, 1, 1)));
    }
}
