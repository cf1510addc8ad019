//! `search_boe` with `company` and `province`.

use mcp_common::testing::{Era, Session, assert_mentions, rows};
use serde_json::{Value, json};

use crate::documents::{NOT_FOUND, province_list, serve};
use crate::mock_gazette::{MockBoe, item};

/// Issue `day` comes out on that day of March 2024, with lists for Barcelona and Madrid and a merger.
pub(crate) async fn publish_summary(boe: &MockBoe, day: u8) {
    let list = |section, code, name| item(&format!("BORME-{section}-2024-{day}-{code}"), name);
    let merger =
        item(&format!("BORME-C-2024-{day}"), "MAR, S.A. (SOCIEDAD ABSORBENTE) \r\nRÍO, S.L. (SOCIEDAD ABSORBIDA)");
    let sections = json!([
        {"codigo": "A", "item": [list("A", "08", "BARCELONA"), list("A", "28", "MADRID"), list("A", "99", "ÍNDICE")]},
        {"codigo": "B", "item": list("B", "28", "MADRID")},
        {"codigo": "C", "apartado": {"nombre": "FUSIONES", "item": merger}},
    ]);
    boe.publish(&format!("borme/sumario/202403{day:02}"), json!({"numero": day.to_string(), "seccion": sections}))
        .await;
}

async fn publish_list(boe: &MockBoe, id: &str, entries: &[(&str, &str)]) {
    serve(boe, id, province_list(id, entries)).await;
}

/// Friday 1 and Monday 4 March.
async fn two_issues() -> MockBoe {
    let boe = MockBoe::start().await;
    publish_summary(&boe, 1).await;
    publish_summary(&boe, 4).await;
    let friday = [("PEÑA ALTA SL", "Constitución."), ("PEÑA ALTA NORTE SL", "Constitución."), ("RIO SL", "Ceses.")];
    publish_list(&boe, "BORME-A-2024-1-28", &friday).await;
    let monday = [("SOL SA", "Socio único: PEÑA ALTA SL."), ("PEÑA ALTA SOCIEDAD LIMITADA", "Nombramientos.")];
    publish_list(&boe, "BORME-A-2024-4-28", &monday).await;
    publish_list(&boe, "BORME-B-2024-4-28", &[("SOL SA", "Depósito.")]).await;
    publish_list(&boe, "BORME-A-2024-4-08", &[("LLUNA SL", "Extinción.")]).await;
    serve(&boe, "BORME-A-2024-1-08", NOT_FOUND).await;
    boe
}

async fn search(session: &mut Session, mut arguments: Value) -> Result<Value, String> {
    arguments["date_to"] = json!("2024-03-04");
    if arguments["date_from"].is_null() {
        arguments["date_from"] = json!("2024-03-01");
    }
    session.call("search_boe", arguments).await
}

fn column(answer: &Value, name: &str) -> Vec<Value> {
    rows(&answer["entries"]).iter().map(|row| row[name].clone()).collect()
}

#[tokio::test]
async fn a_company_is_found_in_its_provinces_lists_and_in_notices() {
    let boe = two_issues().await;
    let sandbox = boe.sandbox();
    for era in Era::BOTH {
        let mut session = sandbox.start(era).await;
        let answer = search(&mut session, json!({"company": "pena alta, s.l.", "province": "28"})).await.unwrap();
        assert_eq!(column(&answer, "fit"), ["same_name", "same_name", "longer_name", "named_in_acts"]);
        let said = [
            "5 entries of Madrid",
            "2 are under the name",
            "Latest, on 2024-03-04 (BORME-A-2024-4-28): Nombramientos.",
        ];
        assert_mentions(answer["summary"].clone(), &said);
        assert_mentions(answer["notes"].clone(), &["Section B", "Saturday 2024-03-02"]);

        let both = search(&mut session, json!({"company": "Río", "province": "Madrid"})).await.unwrap();
        assert_eq!(column(&both, "id"), ["BORME-C-2024-4", "BORME-A-2024-1-28", "BORME-C-2024-1"]);
    }
    assert_eq!(boe.requests().await, 4 + 2);
}

#[tokio::test]
async fn a_province_alone_lists_its_entries_and_a_query_reads_their_acts() {
    let boe = two_issues().await;
    let sandbox = boe.sandbox();
    let mut session = sandbox.start(Era::Handshake).await;

    assert_eq!(search(&mut session, json!({"province": "madrid"})).await.unwrap()["match_count"], 5);
    let founded = search(&mut session, json!({"province": "madrid", "query": "constitucion"})).await.unwrap();
    assert_eq!(column(&founded, "company"), ["PEÑA ALTA SL", "PEÑA ALTA NORTE SL"]);
    let other_acts = json!({"province": "madrid", "section": "B", "date_from": "2024-03-04"});
    assert_eq!(column(&search(&mut session, other_acts).await.unwrap(), "acts"), ["Depósito."]);
}

#[tokio::test]
async fn titles_alone_never_give_nothing_found() {
    let boe = two_issues().await;
    let sandbox = boe.sandbox();
    let mut session = sandbox.start(Era::Stateless).await;

    assert_mentions(
        search(&mut session, json!({"company": "Lluna"})).await.unwrap_err(),
        &["not searched", "`province`"],
    );
    let notices = search(&mut session, json!({"company": "Mar SA"})).await.unwrap();
    assert_mentions(notices["summary"].clone(), &["Incomplete", "`province`", "2 are under the name"]);
    let one_day = search(&mut session, json!({"company": "Lluna", "date_from": "2024-03-04"})).await.unwrap();
    assert_eq!(column(&one_day, "filed_under"), ["BARCELONA"]);
}

#[tokio::test]
async fn nothing_found_is_told_from_could_not_look() {
    let boe = two_issues().await;
    let sandbox = boe.sandbox();
    let mut session = sandbox.start(Era::Handshake).await;

    let none = search(&mut session, json!({"company": "Peña Alto", "province": "Madrid"})).await.unwrap();
    assert!(none["summary"].as_str().unwrap().starts_with("Among 5 entries") && none["match_count"] == 0);
    assert_mentions(none["summary"].clone(), &["Did you mean PEÑA ALTA"]);

    let no_list = search(&mut session, json!({"company": "Sol", "province": "Soria"})).await.unwrap();
    assert_mentions(no_list["summary"].clone(), &["no list for Soria"]);
    let notices = search(&mut session, json!({"company": "Sol", "section": "C"})).await.unwrap();
    assert_mentions(notices["summary"].clone(), &["(section A) were not searched"]);

    let partial = search(&mut session, json!({"company": "Sol", "province": "Barcelona"})).await.unwrap();
    assert_mentions(partial["summary"].clone(), &["Incomplete: BORME-A-2024-1-08 (BARCELONA of 2024-03-01) could not"]);
    assert_eq!(partial["days_not_fetched"], json!(["2024-03-01"]));

    let friday = json!({"company": "Sol", "province": "Barcelona", "date_to": "2024-03-01"});
    assert_mentions(session.error("search_boe", friday).await, &["No registry act was searched", "BORME-A-2024-1-08"]);
}

#[tokio::test]
async fn the_days_that_a_deadline_leaves_are_named() {
    let boe = MockBoe::start().await;
    for day in 1..=31 {
        publish_summary(&boe, day).await;
        publish_list(&boe, &format!("BORME-A-2024-{day}-28"), &[("SOL SA", "Ceses.")]).await;
    }
    let sandbox = crate::sandbox().config(format!("[boe]\nurl = \"{}\"\nrate_limit = [\"20/hour\"]", boe.0.uri()));
    let mut session = sandbox.start(Era::Handshake).await;
    let arguments = json!({"company": "Sol", "province": "M", "date_from": "2024-03-01", "date_to": "2024-03-31"});
    let call = json!({"name": "search_boe", "arguments": arguments, "_meta": {"progressToken": 1}});
    let answer = session.request("tools/call", call).await["result"]["structuredContent"].clone();

    let left = answer["days_not_fetched"].as_array().unwrap();
    assert_eq!(answer["match_count"], 31 - left.len());
    assert_mentions(answer["summary"].clone(), &["Incomplete", "2024-03-01", "Latest, on 2024-03-31"]);
    let done: Vec<_> = session.notifications.iter().filter_map(|note| note["params"]["progress"].as_f64()).collect();
    assert!(done.len() > 31 && done.is_sorted_by(|a, b| a < b), "{done:?}");
}

#[tokio::test]
async fn a_question_that_cannot_be_answered_costs_no_request() {
    let boe = MockBoe::start().await;
    let sandbox = boe.sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (arguments, said) in [
        (json!({"company": "Sol", "gazette": "boe"}), "`query`"),
        (json!({"company": "B12345678"}), "NIF"),
        (json!({"province": "Galicia"}), "Pontevedra"),
        (json!({"province": "Lugo", "heading": "fusiones"}), "not filed by province"),
    ] {
        assert_mentions(search(&mut session, arguments).await.unwrap_err(), &[said]);
    }
    assert_eq!(boe.requests().await, 0);
}
