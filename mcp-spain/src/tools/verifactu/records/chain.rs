//! The links between records. They are followed by hash, so the order of the file does not matter.

use std::collections::{HashMap, HashSet};

use super::finding::Findings;
use super::record::{InvoiceId, Kind, Record};

/// Where the file's chains start.
#[derive(Default)]
pub(super) struct Starts {
    pub(super) count: usize,
    /// The records, numbered from 1, whose predecessor is not in the file.
    pub(super) open: Vec<usize>,
}

/// Positions in the order of generation, or in that of the file if a timestamp cannot be read.
pub(super) fn chronological(records: &[Record]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..records.len()).collect();
    if let Some(times) = records.iter().map(Record::generated_at).collect::<Option<Vec<_>>>() {
        order.sort_by_key(|&at| times[at]);
    }
    order
}

/// `findings` has an entry for each record.
pub(super) fn check(records: &[Record], order: &[usize], findings: &mut [Findings]) -> Starts {
    let with_hash = order.iter().rev().filter(|&&at| !records[at].hash.is_empty());
    let by_hash: HashMap<String, usize> = with_hash.map(|&at| (records[at].hash.to_ascii_uppercase(), at)).collect();
    let (mut started, mut starts) = (HashMap::new(), Starts::default());
    let mut successors = HashMap::new();
    let mut earlier: HashMap<&InvoiceId, usize> = HashMap::new();
    let mut issued = HashSet::new();
    for &at in order {
        let (record, findings) = (&records[at], &mut findings[at]);
        let named = InvoiceId::read(record.xml.at(Record::PREVIOUS), Kind::Issue);
        match by_hash.get(&record.previous_hash.to_ascii_uppercase()) {
            Some(&previous) if previous == at => findings.add_break(2008, "its previous hash is its own"),
            Some(&previous) => {
                let sibling = *successors.entry(previous).or_insert(at);
                if sibling != at {
                    let problem = format!("it follows record {}, and so does record {}", previous + 1, sibling + 1);
                    findings.add_break(None, problem);
                } else if named != records[previous].id && named != InvoiceId::default() {
                    let problem = format!(
                        "its previous hash is that of record {}, but RegistroAnterior names another invoice: {}, {}, {}",
                        previous + 1,
                        named.issuer,
                        named.number,
                        named.date
                    );
                    findings.add_break(None, problem);
                }
            }
            None if !is_chained(record) => {
                findings.add_break(None, "it names no previous record and is not marked first");
            }
            None => {
                let start = *started.entry(system(record)).or_insert(at);
                if start == at && !earlier.contains_key(&named) {
                    starts.count += 1;
                    starts.open.extend(record.xml.has(Record::PREVIOUS).then_some(at + 1));
                } else {
                    add_missing_link(record, &named, earlier.get(&named).copied(), findings);
                }
            }
        }
        let is_new =
            record.kind == Kind::Issue && record.xml.text("Subsanacion") != "S" && !record.id.number.is_empty();
        if is_new && !issued.insert(&record.id) {
            findings.add(3000, "an earlier record has the same issuer, number and date, and Subsanacion is not S");
        }
        if record.id != InvoiceId::default() {
            earlier.insert(&record.id, at);
        }
    }
    starts
}

fn is_chained(record: &Record) -> bool {
    record.xml.has(Record::PREVIOUS) || record.xml.has("Encadenamiento/PrimerRegistro")
}

/// Each issuer has a chain in each installation of each program.
fn system(record: &Record) -> [String; 3] {
    let software = |name| record.xml.text(&format!("SistemaInformatico/{name}"));
    [record.id.issuer.clone(), software("IdSistemaInformatico"), software("NumeroInstalacion")]
}

/// For a record that follows nothing in the file, although its chain has already started.
fn add_missing_link(record: &Record, named: &InvoiceId, named_at: Option<usize>, findings: &mut Findings) {
    if !record.xml.has(Record::PREVIOUS) {
        return findings.add_break(2007, "it is marked as the first record, but the same system has an earlier one");
    }
    let number = &named.number;
    let problem = match named_at {
        Some(at) => format!("its previous hash is not the Huella of record {} ({number}), which it names", at + 1),
        None => format!("the record that it follows ({number}) is missing from the file"),
    };
    findings.add_break(None, problem);
}
