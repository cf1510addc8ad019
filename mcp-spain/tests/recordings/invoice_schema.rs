//! Our table of the schemas' constraints against `xmllint --schema`, on mutated records.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::path::Path;

use mcp_common::testing::{Era, Sandbox, recordings, rows};
use roxmltree::{Document, Node};
use serde_json::json;

const EVERY_ELEMENT: &str = include_str!("every-element.xml");
const AMOUNTS: &str = "0|1.|.5|1.234|1,00|+1.5|-0.00|--1|1e3|999|1000|123456789012.12|1234567890123| 1|1 ";
const DAYS: &str = "31-02-2025|99-99-9999|3-3-2025|2025-03-03|03/03/2025|03-03-25|03-03-2025 ";
const MOMENTS: &str = "2025-03-03T10:00:00|2025-03-03T10:00:00Z|2025-03-03T10:00:00.5+01:00|2025-03-03T10:00:00.+01:00|\
    2025-03-03 10:00:00Z|2025-02-30T10:00:00Z|2025-03-03T10:00Z|2025-03-03T10:00:60Z|2025-03-03T10:00:00+0100|\
    2025-03-03T10:00:00+14:00|2025-03-03T10:00:00+14:01|2025-03-03T10:00:00-01:60|2025-03-03t10:00:00z|2025-03-03";

struct Mutant {
    what: String,
    xml: String,
}

/// The values and the lengths that the schema names anywhere, so that they are tried whatever our table says.
struct Facets {
    values: BTreeSet<String>,
    countries: BTreeSet<String>,
    lengths: BTreeSet<usize>,
}

impl Facets {
    fn read(schema: &str) -> Self {
        let schema = Document::parse(schema).unwrap();
        let named = |name| schema.descendants().filter(move |node| node.has_tag_name(name));
        let value = |node: Node| node.attribute("value").unwrap().to_owned();
        let is_country = |node: &Node| node.ancestors().any(|up| up.attribute("name") == Some("CountryType2"));
        let capitals = || 'A'..='Z';
        Self {
            values: named("enumeration")
                .filter(|node| !is_country(node))
                .map(value)
                .filter(|it| it.len() <= 3)
                .collect(),
            countries: capitals().flat_map(|first| capitals().map(move |second| format!("{first}{second}"))).collect(),
            lengths: named("maxLength").map(|node| value(node).parse().unwrap()).collect(),
        }
    }

    /// Those worth trying in place of `now`. `is_first` is whether no element of that name came before.
    fn near(&self, name: &str, now: &str, is_first: bool) -> Vec<String> {
        let listed = |values: &str| values.split('|').map(str::to_owned).collect();
        match now {
            "texto" | "C1" => self.lengths.iter().flat_map(|most| ["ñ".repeat(*most), "a".repeat(most + 1)]).collect(),
            _ if name == "CodigoPais" => self.countries.iter().filter(|_| is_first).cloned().collect(),
            _ if now.len() <= 3 => {
                let alike = self.values.iter().filter(|value| value.len() == now.len()).cloned();
                alike.chain([now.to_lowercase(), format!(" {now}"), format!("{now}0")]).collect()
            }
            _ if now.contains(':') => listed(MOMENTS),
            _ if now.contains('-') => listed(DAYS),
            _ if now.contains('.') => listed(AMOUNTS),
            _ => vec![now[1..].to_owned(), format!("{now}0"), "ñ".repeat(9)],
        }
    }
}

fn mutants(seed: &str, facets: Option<&Facets>) -> Vec<Mutant> {
    let document = Document::parse(seed).unwrap();
    let mut mutants = vec![Mutant { what: "nothing changed".to_owned(), xml: seed.to_owned() }];
    let mut names_met = HashSet::new();
    for node in document.root_element().descendants().skip(1).filter(Node::is_element) {
        let (name, range) = (node.tag_name().name(), node.range());
        // What a signature holds below these is not ours to judge.
        if node.ancestors().skip(1).any(|up| ["KeyInfo", "Object"].contains(&up.tag_name().name())) {
            continue;
        }
        let mut add = |what: &str, range: Range<usize>, text: &str| {
            let xml = [&seed[..range.start], text, &seed[range.end..]].concat();
            mutants.push(Mutant { what: format!("{name} at byte {}: {what}", node.range().start), xml });
        };
        let whole = &seed[range.clone()];
        add("removed", range.clone(), "");
        add("doubled", range.clone(), &whole.repeat(2));
        add("misspelt", range.clone(), &whole.replace(name, &format!("{name}x")));
        add("after text", range.clone(), &format!("x{whole}"));
        add("after a comment", range.clone(), &format!("<!-- x -->{whole}"));
        add("with an attribute", range.clone(), &whole.replacen(name, &format!("{name} a='1'"), 1));
        if !whole[..whole.find('>').unwrap()].contains([':', '=']) {
            add("in no namespace", range.clone(), &whole.replacen(name, &format!("{name} xmlns=''"), 1));
        }
        if let Some(next) = node.next_sibling_element() {
            add("after the next", range.start..next.range().end, &[&seed[next.range()], whole].concat());
        }
        let counts: &[usize] = match name {
            "DetalleDesglose" => &[11, 12, 13],
            "IDDestinatario" | "IDFacturaRectificada" | "IDFacturaSustituida" => &[1000, 1001],
            _ => &[],
        };
        for count in counts {
            add(&format!("{count} times"), range.clone(), &whole.repeat(*count));
        }
        let Some(text) = node.first_child().filter(|_| node.first_element_child().is_none()) else { continue };
        let near = facets.map(|facets| facets.near(name, text.text().unwrap(), names_met.insert(name)));
        for value in near.into_iter().flatten().chain([String::new(), "<a/>".to_owned()]) {
            // xmllint skips what is no Base64, where it should refuse it.
            if !(name.ends_with("Value") && value.contains('ñ')) {
                add(&format!("{:.40} ({} characters)", value, value.chars().count()), text.range(), &value);
            }
        }
    }
    mutants
}

/// The numbers of the mutants that xmllint finds valid.
async fn valid_for_xmllint(folder: &Path, mutants: &[Mutant]) -> HashSet<usize> {
    let schemas = recordings().join("verifactu/xsd");
    // Imported first, so that AEAT's own import of the signature schema, by its address on the web, is skipped.
    let import = |file: &str| {
        let text = std::fs::read_to_string(schemas.join(file)).unwrap();
        let namespace = text.split_once("targetNamespace=\"").unwrap().1.split_once('"').unwrap().0;
        format!("<import namespace='{namespace}' schemaLocation='{}'/>", schemas.join(file).display())
    };
    let imports = import("xmldsig-core-schema.xsd") + &import("SuministroLR.xsd");
    std::fs::write(
        folder.join("all.xsd"),
        format!("<schema xmlns='http://www.w3.org/2001/XMLSchema'>{imports}</schema>"),
    )
    .unwrap();
    for (number, mutant) in mutants.iter().enumerate() {
        std::fs::write(folder.join(number.to_string()), &mutant.xml).unwrap();
    }
    let mut xmllint = tokio::process::Command::new("xmllint");
    xmllint.current_dir(folder).args(["--nonet", "--noout", "--schema", "all.xsd"]);
    let output = xmllint.args((0..mutants.len()).map(|number| number.to_string())).output().await;
    let said = output.expect("xmllint is installed: Debian's libxml2-utils").stderr;
    String::from_utf8_lossy(&said).lines().filter_map(|line| line.strip_suffix(" validates")?.parse().ok()).collect()
}

async fn assert_agreement(mutants: &[Mutant]) {
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain"));
    let valid = valid_for_xmllint(sandbox.home(), mutants).await;
    assert!(valid.contains(&0) && valid.len() < mutants.len(), "xmllint must pass the unchanged record, and not all");

    let mut session = sandbox.start(Era::Stateless).await;
    let mut disagreements = Vec::new();
    for (number, mutant) in mutants.iter().enumerate() {
        let arguments = json!({"xml": mutant.xml, "show": "findings", "limit": 50});
        let answer = session.answer("verify_invoice_records", arguments).await;
        let findings = answer.get("findings").map(rows).unwrap_or_default();
        let fault = findings.iter().find(|finding| finding["check"] == "schema");
        if fault.is_none() != valid.contains(&number) {
            disagreements.push(format!("{}: we found {fault:?}", mutant.what));
        }
    }
    println!("{} mutants, {} valid, {} disagreements", mutants.len(), valid.len(), disagreements.len());
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}

fn read(file: &str) -> String {
    std::fs::read_to_string(recordings().join("verifactu").join(file)).unwrap()
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn a_submission_with_every_element_is_judged_as_xmllint_judges_it() {
    let facets = Facets::read(&read("xsd/SuministroInformacion.xsd"));
    assert_agreement(&mutants(EVERY_ELEMENT, Some(&facets))).await;
}

#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn aeats_signed_example_is_judged_as_xmllint_judges_it() {
    assert_agreement(&mutants(&read("examples/aeat-alta-R3-signed.xml"), None)).await;
}
