//! The `validate_identifier` tool.

use mcp_common::{Error, Json, Paging, Result, Tool, call, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::IdentifierTools;
use super::answer::{Validated, answer};
use super::pasted::Pasted;
use super::vies::enquire;
use crate::model::identifiers::identify;

#[derive(Deserialize, JsonSchema)]
struct ValidateIdentifier {
    /// Any kinds, as typed, or pasted spreadsheet rows.
    values: Vec<String>,
    /// Also asks VIES if NIFs and EU VAT numbers are registered.
    #[serde(default)]
    vies: bool,
    #[serde(flatten)]
    paging: Paging,
}

impl IdentifierTools {
    pub(super) fn tools() -> Vec<Tool<Self>> {
        tools![validate_identifier]
    }

    /// Checks the form of a Spanish DNI, NIE, NIF (CIF), Social Security number, IBAN or cadastral reference. With vies=true, also whether an EU VAT number is registered. Example: values=B-12345674.
    #[tool]
    async fn validate_identifier(&self, Parameters(args): Parameters<ValidateIdentifier>) -> Result<Json<Validated>> {
        let mut pasted = Pasted::default();
        for value in call::while_wanted(&args.values) {
            pasted.add(value);
        }
        call::still_wanted()?;
        if pasted.values.is_empty() {
            return Err(Error::caller("`values` is empty. Give at least one identifier, such as B12345674."));
        }
        let outcomes: Vec<_> = pasted.values.iter().map(|value| identify(value.text)).collect();
        let enquiries = if args.vies { Some(enquire(&self.vies, &outcomes).await?) } else { None };
        answer(&pasted, outcomes, enquiries.as_deref())
            .paged_whole(&args.paging, |validated| &mut validated.identifiers)
    }
}
