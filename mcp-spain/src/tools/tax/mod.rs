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
    let routers = [
        TaxTools::calendar_router,
        TaxTools::surcharge_router,
        TaxTools::deadline_router,
        TaxTools::figure_router,
        TaxTools::interest_router,
        TaxTools::severance_router,
    ];
    Toolset::new(NAME, TaxTools, routers)
        .with_prompt(calendar::quarter_obligations())
        .with_prompt(calendar::late_return())
}
