//! The `tax` toolset: tax deadlines, the cost of filing late, and administrative periods.

pub(crate) mod calendar;
mod deadline;
pub(crate) mod surcharge;

use mcp_common::Toolset;

const NAME: &str = "tax";

struct TaxTools;

/// In parts, because a router sorts its tools by name and the calendar should be listed first.
pub(super) fn toolset() -> [Toolset; 3] {
    let part = |router| Toolset::new(NAME, TaxTools, router);
    [
        part(TaxTools::calendar_router())
            .with_prompt(calendar::quarter_obligations())
            .with_prompt(calendar::late_return()),
        part(TaxTools::surcharge_router()),
        part(TaxTools::deadline_router()),
    ]
}
