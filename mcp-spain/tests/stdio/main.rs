//! The real binary over stdio, against mock servers.

mod any_input;
mod articles;
mod bounds;
mod calendar;
mod catastro;
mod charts;
mod cnae;
mod companies;
mod deadlines;
mod documents;
mod http;
mod identifiers;
mod indicators;
mod ine;
mod invoice_codes;
mod invoice_records;
mod law_force;
mod law_places;
mod laws;
mod mock_gazette;
mod protocol;
mod rent;
mod search_boe;
mod service_faults;
mod settings;
#[cfg(test)]
mod study;
mod surcharge;
mod upkeep;
mod verifactu;

use mcp_common::testing::{Sandbox, check_contract};

fn sandbox() -> Sandbox {
    Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain"))
}

#[tokio::test]
async fn every_tool_keeps_the_contract() {
    check_contract(&sandbox(), "mcp-spain", env!("CARGO_MANIFEST_DIR")).await;
}
