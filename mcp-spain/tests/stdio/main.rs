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
mod figures;
mod http;
mod identifiers;
mod indicators;
mod ine;
mod interest;
mod invoice_codes;
mod invoice_records;
mod law_force;
mod law_places;
mod laws;
mod mock_gazette;
mod mortgage_rates;
mod protocol;
mod rent;
mod search_boe;
mod service_faults;
mod settings;
mod severance;
#[cfg(test)]
mod study;
mod surcharge;
mod upkeep;
mod verifactu;
mod vies;

use mcp_common::testing::{Sandbox, check_contract};

fn sandbox() -> Sandbox {
    Sandbox::new(env!("CARGO_BIN_EXE_mcp-spain"))
}

/// For `doctor`, which asks every service: each goes to a closed port, unless `mocked` gives it an address.
fn sandbox_of(mocked: &[(&str, String)]) -> Sandbox {
    let sandbox = sandbox();
    let sections = ["boe", "catastro", "cnae", "ine", "bde", "vies"].map(|section| {
        let url = mocked.iter().find(|(name, _)| *name == section).map_or(sandbox.dead_url(), |(_, url)| url.clone());
        format!("[{section}]\nurl = '{url}'\nrate_limit = []\n")
    });
    sandbox.config(sections.concat())
}

#[tokio::test]
async fn every_tool_keeps_the_contract() {
    check_contract(&sandbox(), "mcp-spain", env!("CARGO_MANIFEST_DIR")).await;
}
