//! The `tax` toolset: deadlines, official figures, and the sums that rest on them.

pub(crate) mod calendar;
pub(crate) mod deadline;
mod figure;
mod interest;
pub(crate) mod severance;
pub(crate) mod surcharge;

use mcp_common::Toolset;

const NAME: &str = "tax";

struct TaxTools;

pub(super) fn toolset() -> Toolset {
    let groups = [
        TaxTools::calendar_tools,
        TaxTools::surcharge_tools,
        TaxTools::deadline_tools,
        TaxTools::figure_tools,
        TaxTools::interest_tools,
        TaxTools::severance_tools,
    ];
    Toolset::new(NAME, TaxTools, groups)
        .with_prompt(calendar::quarter_obligations())
        .with_prompt(calendar::late_return())
}
