//! The `validate_identifier` tool.

use mcp_common::{Error, Json, Paging, Result, call};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

use super::IdentifierTools;
use super::answer::{Validated, answer};
use super::pasted::Pasted;

#[derive(Deserialize, JsonSchema)]
struct ValidateIdentifier {
    /// Of any kinds, as typed: spaces, dots, dashes, lower case, an ES prefix and pasted spreadsheet rows are fine.
    values: Vec<String>,
    #[serde(flatten)]
    paging: Paging,
}

#[tool_router(vis = "pub(super)")]
impl IdentifierTools {
    /// Says which kind each Spanish identifier is, whether its check characters are right, and what is wrong: DNI, NIE, company NIF (CIF), K/L/M NIF, Social Security number, IBAN or CCC, cadastral reference. It cannot tell whether one was issued, or to whom. Example: values="B-12345674, x1234567l".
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
        answer(&pasted).paged_whole(&args.paging, |validated| &mut validated.identifiers)
    }
}
