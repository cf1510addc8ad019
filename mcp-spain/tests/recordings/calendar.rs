use mcp_common::testing::{Era, Sandbox, recordings, rows};
use serde_json::json;

/// A unit test of the engine shows that the rules alone give every date that is answered as published.
#[tokio::test]
#[ignore = "needs MCP_RECORDINGS"]
async fn every_recorded_date_is_answered_as_published() {
    let sandbox = Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain"));
    let mut session = sandbox.start(Era::Stateless).await;
    let recorded = std::fs::read_to_string(recordings().join("aeat/deadlines.csv")).unwrap();
    assert!(recorded.lines().count() > 350);
    for line in recorded.lines().skip(1) {
        let [_, model, declared, deadline, debit, ..] = line.split(',').collect::<Vec<_>>()[..] else {
            panic!("{line}");
        };
        let (year, period) = declared.split_once('-').unwrap();
        let answer = session.answer("get_aeat_calendar", json!({"model": model, "year": year, "period": period})).await;
        let [row] = &rows(&answer["deadlines"])[..] else { panic!("{answer}") };
        assert_eq!(json!([row["deadline"], row["deadline_status"]]), json!([deadline, "published"]), "{line}");
        if debit.is_empty() {
            assert_ne!(row["direct_debit_status"], "published", "{line}");
        } else {
            let answered = json!([row["direct_debit_until"], row["direct_debit_status"]]);
            assert_eq!(answered, json!([debit, "published"]), "{line}");
        }
    }
}
