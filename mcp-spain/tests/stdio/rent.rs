//! `update_rent` between two months, on invented figures.

use mcp_common::testing::{Era, assert_mentions};
use serde_json::{Value, json};

use crate::ine::{monthly, serve};

#[tokio::test]
async fn with_no_index_named_the_irav_is_given_beside_the_cpi() {
    let cpi = [("2023-02", 96.0), ("2024-02", 100.0), ("2024-08", 102.0), ("2025-02", 104.0), ("2026-02", 110.0)];
    let (_server, sandbox) = serve(&[
        ("DATOS_SERIE/IPC290751", monthly("IPC290751", "Índice. ", &cpi.map(|(month, value)| (month, Some(value))))),
        ("DATOS_SERIE/IRAV1", monthly("IRAV1", "Variación anual. ", &[("2025-02", Some(2.08))])),
    ])
    .await;
    let mut session = sandbox.start(Era::Stateless).await;
    let update = |from: &str, to: &str, index: &str| -> Value {
        json!({"rent": "500", "date_from": from, "date_to": to, "index": index})
    };

    let both = session.answer("update_rent", update("2024-02", "2025-02", "")).await;
    assert_eq!(both["updated_rent_eur"], "520.00");
    assert_mentions(both["summary"].clone(), &["By the IRAV (2.08 %), 500.00 € becomes 510.40 €"]);

    let unpublished = session.answer("update_rent", update("2025-02", "2026-02", "")).await;
    assert_mentions(unpublished["notes"].clone(), &["by the IRAV is left out", "2026-02"]);

    for (from, to, index) in [("2024-02", "2025-02", "cpi"), ("2024-08", "2025-02", ""), ("2023-02", "2024-02", "")] {
        let alone = session.answer("update_rent", update(from, to, index)).await;
        assert!(!alone.to_string().contains("y the IRAV"), "{alone}");
    }
}
