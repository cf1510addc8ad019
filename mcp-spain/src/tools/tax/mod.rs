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

/// In parts, because a router sorts its tools by name and the calendar should be listed first.
pub(super) fn toolset() -> [Toolset; 5] {
    let part = |router| Toolset::new(NAME, TaxTools, router);
    [
        part(TaxTools::calendar_router())
            .with_prompt(calendar::quarter_obligations())
            .with_prompt(calendar::late_return()),
        part(TaxTools::surcharge_router()),
        part(TaxTools::deadline_router()),
        part(TaxTools::figure_router()),
        part(TaxTools::interest_router() + TaxTools::severance_router()),
    ]
}
