use std::collections::BTreeSet;

use mcp_common::testing::{Era, assert_mentions, chars, rows, told};
use serde_json::{Value, json};

use crate::sandbox;

const TOOL: &str = "get_aeat_calendar";

async fn ask(arguments: Value) -> Value {
    sandbox().start(Era::Stateless).await.answer(TOOL, arguments).await
}

/// "303:1T", with a "?" if it depends on a condition.
async fn listed(arguments: Value) -> String {
    let name = |row: &Value| {
        let mark = if row["applies"].as_str().is_some_and(|text| text.starts_with("if ")) { "?" } else { "" };
        format!("{}:{}{mark}", row["model"], row["period"]).replace('"', "")
    };
    rows(&ask(arguments).await["deadlines"]).iter().map(name).collect::<Vec<_>>().join(" ")
}

#[tokio::test]
async fn one_return_is_answered_in_the_summary() {
    for (model, year, period, said) in [
        ("303", 2026, "4T", &["2027-02-01 (published, moved from", "2027-01-27 (estimated)"][..]),
        ("Modelo 130", 2026, "q4", &["2027-02-01 (computed"]),
        ("369", 2025, "4T", &["Saturday 2026-01-31 (published)"]),
        ("349", 2026, "julio", &["2026-09-21"]),
        ("100", 2025, "0A", &["2026-06-30 (published)", "2026-06-25 (published)"]),
    ] {
        assert_mentions(ask(json!({"model": model, "year": year, "period": period})).await["summary"].clone(), said);
    }
    assert_mentions(ask(json!({"model": 100, "year": 2090})).await, &["computed", "yearly order", "usual ones"]);
}

#[tokio::test]
async fn traits_settle_which_forms_apply() {
    let quarter = |traits| json!({"business_type": "Autónoma", "year": 2026, "period": "1T", "traits": traits});
    assert_eq!(
        listed(quarter("")).await,
        "111:1T? 115:1T? 123:1T? 130:1T 131:1T? 216:1T? 303:1T 309:1T? 349:1T? 369:1T?"
    );
    assert_eq!(
        listed(quarter("Módulos, empleados, monthly VAT")).await,
        "111:1T 115:1T? 123:1T? 131:1T 216:1T? 349:1T? 369:1T?"
    );
    let january = |traits| {
        json!({"business_type": "S.L.", "model": "111,303,347,390", "traits": traits,
            "date_from": "2026-01-01", "date_to": "2026-02-02"})
    };
    assert_eq!(listed(january("employees")).await, "111:4T 303:4T 390:0A");
    assert_eq!(listed(january("employees,sii")).await, "111:4T 303:12");
    assert_eq!(listed(january("employees,large_company")).await, "111:12 303:12");
    let trader = ask(json!({"business_type": "sl", "date_from": "2026-12-25", "traits": "eu_trade"})).await;
    assert_mentions(trader["summary"].clone(), &["Modelo 349 must be filed monthly or quarterly", "on 2027-02-01."]);
    let idle = ask(json!({"business_type": "individual", "year": 2026, "traits": "modulos"})).await;
    assert_mentions(idle["notes"].clone(), &["no form of this business type: modulos"]);
    let not_theirs = ask(json!({"business_type": "sl", "model": 130, "year": 2026})).await;
    assert_mentions(not_theirs["summary"].clone(), &["nothing is due", "Other taxpayers file 130"]);
}

#[tokio::test]
async fn the_summary_names_what_the_range_narrowly_leaves_out() {
    let january = json!({"business_type": "autonomo", "traits": "employees,rented_premises",
        "date_from": "2027-01-01", "date_to": "2027-01-31"});
    let said = ["2 returns are due", "Just after the range, file", "180, 190 and 390", "130 and 303", "by 2027-02-01"];
    let answer = ask(january.clone()).await;
    assert_mentions(answer["summary"].clone(), &said);
    assert_mentions(answer["notes"].clone(), &["direct debit", "by 2027-01-27"]);
    assert!(!listed(january).await.contains("303"));
    for (model, from, to, is_named) in [
        ("210", "2027-12-01", "2027-12-23", true), // Only its cut-off is inside.
        ("210", "2027-12-01", "2027-12-22", false),
        ("347", "2027-02-01", "2027-02-28", true), // Moved from a Sunday.
        ("390", "2027-01-01", "2027-01-27", true),
        ("390", "2027-01-01", "2027-01-26", false),
        ("390", "2027-01-01", "2027-02-01", false),
    ] {
        let answer = ask(json!({"model": model, "date_from": from, "date_to": to})).await;
        assert_eq!(answer["summary"].to_string().contains("after the range"), is_named, "{model} {to}");
    }
}

#[tokio::test]
async fn the_summary_puts_what_is_certain_before_each_condition() {
    let year = |traits| json!({"business_type": "individual", "traits": traits, "date_from": "2027-01-01", "date_to": "2027-12-31"});
    let answer = ask(year("")).await;
    let summary = answer["summary"].as_str().unwrap();
    assert_mentions(summary, &["No return is certain", "Modelos 100, ", "may be due, depending on your circumstances"]);
    assert_eq!(summary.matches("303").count(), 1);
    assert_mentions(
        answer["deadlines"].clone(),
        &["except for those who filed it before", "if you let business premises"],
    );
    let abroad = ask(year("foreign_assets")).await;
    assert_mentions(
        abroad["summary"].clone(),
        &["1 return is due", "modelo 720 for 2026 by 2027-03-31. Modelos 100, "],
    );
}

#[tokio::test]
async fn other_territories_are_told_what_is_not_theirs() {
    for (territory, said) in [("Bilbao", "Foral"), ("navarra", "Foral"), ("Tenerife", "IGIC"), ("Ceuta", "IPSI")] {
        let answer = ask(json!({"territory": territory, "model": 303, "year": 2026})).await;
        assert_mentions(answer["summary"].clone(), &[said]);
        assert!(answer["deadlines"].is_null());
    }
    let in_canarias = json!({"territory": "Canarias", "model": "130,303", "year": 2026, "period": "2T"});
    assert_eq!(listed(in_canarias).await, "130:2T");
}

#[tokio::test]
async fn everybodys_calendar_is_paged_but_its_days_are_all_told() {
    let answer = ask(json!({"date_from": "2026-12-25"})).await;
    assert_mentions(told(&answer), &["to 2027-02-23", "2027-01-20", "390", "2027-02-22"]);
    assert!(chars(&answer) < 3000 && answer["next_cursor"].is_string());
}

#[tokio::test]
async fn a_refusal_names_its_cause() {
    let sandbox = sandbox();
    let mut session = sandbox.start(Era::Stateless).await;
    for (arguments, cause) in [
        (json!({"model": 202, "period": "2T"}), "1P, 2P and 3P"),
        (json!({"model": 721, "year": 2022}), "first filed for 2023"),
        (json!({"model": 210, "year": 2023, "period": "rental"}), "from 2024"),
        (json!({"model": 37}), "abolished"),
        (json!({"model": 999}), "303"),
        (json!({"year": 2021}), "2022"),
        (json!({"year": 2025, "period": "4T 2026"}), "says 2026"),
        (json!({"period": 2}), "2T or 02"),
        (json!({"traits": "rent"}), "rented_premises"),
        (json!({"territory": "Lisboa"}), "`territory`"),
        (json!({"date_from": "2026-05-01", "date_to": "2026-04-01"}), "before"),
        (json!({"date_from": "2026-05-01", "date_to": "2056-04-01"}), "10 years"),
    ] {
        assert_mentions(session.error(TOOL, arguments).await, &[cause]);
    }
}

fn uids(calendar: &str) -> BTreeSet<&str> {
    assert!(calendar.starts_with("BEGIN:VCALENDAR\r\n") && calendar.ends_with("\r\nEND:VCALENDAR\r\n"));
    assert!(calendar.split("\r\n").all(|line| line.len() <= 75 && !line.contains(['\r', '\n'])));
    let uids: BTreeSet<&str> = calendar.lines().filter(|line| line.starts_with("UID:")).collect();
    assert_eq!(uids.len(), calendar.matches("BEGIN:VEVENT").count());
    uids
}

#[tokio::test]
async fn a_saved_calendar_holds_every_page_under_the_same_uids() {
    let sandbox = sandbox();
    let output = sandbox.run(&["call", TOOL, "year=2026", "business_type=sl", "--ics", "tax.ics"]).await;
    assert!(output.status.success(), "{output:?}");
    let saved = std::fs::read_to_string(sandbox.home().join("tax.ics")).unwrap();
    assert_mentions(saved.as_str(), &["SUMMARY:Modelo 303\\, 4T 2026\r\n", "VALUE=DATE:20270201", "TRIGGER:-P7D"]);

    let mut arguments = json!({"year": 2026, "business_type": "sl", "ics": true});
    let first = ask(arguments.clone()).await;
    arguments["cursor"] = first["next_cursor"].clone();
    let second = ask(arguments).await;
    let [first, second] = [&first, &second].map(|page| uids(page["ics"].as_str().unwrap()));
    assert!(first.is_disjoint(&second));
    assert_eq!(&first | &second, uids(&saved));
}

#[tokio::test]
async fn no_file_is_written_without_a_calendar() {
    let sandbox = sandbox();
    let other_tool = sandbox.run(&["call", "count_deadline", "--ics", "tax.ics"]).await;
    assert_eq!(other_tool.status.code(), Some(2));
    let foral = sandbox.run(&["call", TOOL, "territory=Navarra", "--ics", "tax.ics"]).await;
    assert_mentions(String::from_utf8(foral.stderr).unwrap(), &["not written"]);
    assert!(!sandbox.home().join("tax.ics").exists());
}
