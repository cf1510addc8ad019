//! `doctor` and `update_rent` ask the BOE whether the provisions under the built-in rules have changed.
#![cfg(test)]

use std::collections::BTreeMap;
use std::time::Duration;

use mcp_common::testing::{Era, Sandbox, assert_mentions};
use serde_json::{Value, json};
use wiremock::matchers::{path_regex, query_param};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::ine::serve;
use crate::rent::{anniversary, cpi, irav};

const LAU: &str = "BOE-A-1994-26003";
const LGT: &str = "BOE-A-2003-23186";
const ET: &str = "BOE-A-2015-11430";
const LOPJ: &str = "BOE-A-1985-12666";
const BUDGET: &str = "BOE-A-2022-22128";
const HOLIDAYS: &str = "BOE-A-2026-21254";
/// Later than any day on which the rules are checked.
const LATER: &str = "20900301";

/// The titles of the places that the data files list, by norm.
fn listed() -> BTreeMap<String, Vec<String>> {
    let mut norms: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/data")).unwrap() {
        let file = file.unwrap().path();
        if file.extension().is_none_or(|extension| extension != "toml") {
            continue;
        }
        let table: toml::Table = std::fs::read_to_string(file).unwrap().parse().unwrap();
        for grounds in table.get("rests_on").into_iter().flat_map(|all| all.as_array().unwrap()) {
            let places = grounds.get("places").into_iter().flat_map(|places| places.as_array().unwrap());
            let titles = places.map(|place| {
                let (kind, number) = place.as_str().unwrap().split_once(' ').unwrap();
                let kinds = [
                    ("art.", "Artículo"),
                    ("DA", "Disposición adicional"),
                    ("DT", "Disposición transitoria"),
                    ("DF", "Disposición final"),
                ];
                format!("{} {number}", kinds.iter().find(|(short, _)| *short == kind).unwrap().1)
            });
            norms.entry(grounds["id"].as_str().unwrap().to_owned()).or_default().extend(titles);
        }
    }
    norms
}

/// A norm with those blocks and an article 999. The one titled `amended` has a later wording.
fn norm(id: &str, flags: &str, amended: &str) -> ResponseTemplate {
    let version = |act: &str, day: &str| {
        format!("<version id_norma='{act}' fecha_publicacion='{day}' fecha_vigencia='{day}'><p>Texto.</p></version>")
    };
    let titles = listed().remove(id).unwrap().into_iter().chain(["Artículo 999".to_owned()]);
    let blocks: Vec<String> = (1..)
        .zip(titles)
        .map(|(number, title)| {
            let later = if title == amended { version("BOE-A-2090-7", LATER) } else { String::new() };
            format!(
                "<bloque id='b{number}' tipo='precepto' titulo='{title}'>{}{later}</bloque>",
                version(id, "20200101")
            )
        })
        .collect();
    let data =
        format!("<metadatos><identificador>{id}</identificador>{flags}</metadatos><texto>{}</texto>", blocks.concat());
    ResponseTemplate::new(200).set_body_string(format!("<response><data>{data}</data></response>"))
}

/// INE's figures, and every listed norm unchanged but for `instead`.
async fn world(instead: Option<(&str, ResponseTemplate)>) -> (MockServer, Sandbox) {
    let (server, sandbox) = serve(&[cpi(&[("2026-09", 4.9)]), irav("2026-09", 2.54)]).await;
    for id in listed().keys() {
        let reply =
            instead.iter().find(|(other, _)| other == id).map_or_else(|| norm(id, "", ""), |(_, reply)| reply.clone());
        Mock::given(path_regex(format!("/id/{id}$"))).respond_with(reply).mount(&server).await;
    }
    (server, sandbox.env("MCP_SERVERS_SERVER_DISABLED_TOOLSETS", "spain.catastro,spain.cnae"))
}

async fn doctors_line(sandbox: &Sandbox) -> String {
    let output = String::from_utf8(sandbox.run(&["doctor"]).await.stdout).unwrap();
    output.lines().find(|line| line.contains("Built-in rules")).unwrap().to_owned()
}

async fn update(sandbox: &Sandbox) -> Value {
    let answer = sandbox.start(Era::Stateless).await.answer("update_rent", anniversary("2021-10-20", "2026-10")).await;
    assert_eq!(answer["updated_rent_eur"], "1020.00");
    answer
}

#[tokio::test]
async fn an_amendment_elsewhere_in_the_law_raises_nothing() {
    let (_server, sandbox) = world(Some((LAU, norm(LAU, "", "Artículo 999")))).await;
    let line = doctors_line(&sandbox).await;
    assert!(line.starts_with("ok") && line.contains("provisions unchanged"), "{line}");
    let answer = update(&sandbox).await;
    assert!(
        answer["summary"].as_str().unwrap().starts_with("1000.00 €") && !answer.to_string().contains("Not checked")
    );
}

#[tokio::test]
async fn an_amended_or_repealed_provision_fails_doctor_by_name() {
    for (id, reply, named) in [
        (LGT, norm(LGT, "", "Artículo 27"), "LGT art. 27 was amended on 2090-03-01 by BOE-A-2090-7"),
        (LAU, norm(LAU, "", "Disposición adicional 11"), "LAU DA 11 was amended"),
        (LAU, norm(LAU, "<estatus_derogacion>S</estatus_derogacion>", ""), "LAU was repealed"),
        (ET, norm(ET, "", "Artículo 56"), "ET art. 56 was amended"),
        (LOPJ, norm(LOPJ, "", "Artículo 183"), "LOPJ art. 183 was amended"),
        (BUDGET, norm(BUDGET, "", "Disposición adicional 90"), "Ley 31/2022 DA 90 was amended"),
        (HOLIDAYS, norm(HOLIDAYS, "", "Artículo 999"), "holidays for 2027 was amended"),
    ] {
        let (_server, sandbox) = world(Some((id, reply))).await;
        let line = doctors_line(&sandbox).await;
        assert!(line.starts_with("FAILED") && line.contains(named), "{line}");
    }
}

#[tokio::test]
async fn a_norm_with_no_consolidated_text_goes_by_its_later_acts() {
    for (relation, verdict) in [("CORRECCIÓN de errores", "FAILED"), ("SE DICTA DE CONFORMIDAD", "ok")] {
        let absent = ResponseTemplate::new(404).set_body_string("<response/>");
        let (server, sandbox) = world(Some((HOLIDAYS, absent))).await;
        let later = format!("<posterior referencia='BOE-A-2090-7'><palabra>{relation}</palabra><texto/></posterior>");
        for (id, day, later) in [(HOLIDAYS, "20261014", later.as_str()), ("BOE-A-2090-7", LATER, "")] {
            let document = format!(
                "<documento><metadatos><identificador>{id}</identificador><titulo>Resolución.</titulo>\
                 <fecha_publicacion>{day}</fecha_publicacion></metadatos><analisis><referencias><posteriores>{later}\
                 </posteriores></referencias></analisis><texto><p>Fiestas.</p></texto></documento>"
            );
            let reply = ResponseTemplate::new(200).set_body_string(document);
            Mock::given(query_param("id", id)).respond_with(reply).mount(&server).await;
        }
        let line = doctors_line(&sandbox).await;
        assert!(line.starts_with(verdict), "{line}");
    }
}

#[tokio::test]
async fn what_could_not_be_read_is_never_called_unchanged() {
    let outdated = norm(LAU, "<estado_consolidacion codigo='4'>Desactualizado</estado_consolidacion>", "");
    for (reply, why) in
        [(ResponseTemplate::new(403), "403"), (outdated, "not yet merged"), (norm(LGT, "", ""), "not found")]
    {
        let (_server, sandbox) = world(Some((LAU, reply))).await;
        let line = doctors_line(&sandbox).await;
        assert!(line.starts_with("skipped") && line.contains("LAU") && line.contains(why), "{line}");
        assert_mentions(update(&sandbox).await["notes"].clone(), &["Not checked for amendments: LAU", why]);
    }
}

#[tokio::test]
async fn a_rent_opens_with_the_amendment_and_asks_once_a_day() {
    let (server, sandbox) = world(Some((LAU, norm(LAU, "", "Artículo 18")))).await;
    for _ in 0..2 {
        let summary = update(&sandbox).await["summary"].as_str().unwrap().to_owned();
        assert!(summary.starts_with("The law has changed, so this may be wrong: LAU art. 18 was amended"), "{summary}");
    }
    let requests = server.received_requests().await.unwrap();
    assert_eq!(requests.iter().filter(|request| request.url.path().ends_with(LAU)).count(), 1);
}

#[tokio::test]
async fn a_silent_boe_costs_a_rent_only_a_note() {
    let (_server, sandbox) = world(Some((LAU, norm(LAU, "", "").set_delay(Duration::from_mins(10))))).await;
    assert_mentions(
        update(&sandbox).await["notes"].clone(),
        &["Not checked for amendments: LAU", "did not answer in time"],
    );
}

#[tokio::test]
async fn offline_tools_ask_nobody() {
    let (server, sandbox) = world(None).await;
    let mut session = sandbox.start(Era::Stateless).await;
    for (tool, arguments) in [
        ("calculate_late_surcharge", json!({"amount": "1000", "deadline": "2026-04-20", "filed_on": "2026-06-30"})),
        ("count_deadline", json!({"notified_on": "2026-12-03", "days": 10})),
        ("get_official_figure", json!({})),
        ("calculate_interest", json!({"amount": "1000", "date_from": "2025-01-01", "date_to": "2026-01-01"})),
        ("calculate_severance", json!({"salary": "24000", "started_on": "2020-09-01", "ended_on": "2026-11-30"})),
        ("get_aeat_calendar", json!({"model": "303", "year": 2026})),
        ("check_verifactu", json!({})),
        ("validate_identifier", json!({"values": "12345678Z"})),
    ] {
        session.answer(tool, arguments).await;
    }
    assert!(server.received_requests().await.unwrap().is_empty());
}
