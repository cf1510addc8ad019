//! The `boe` toolset: laws, their articles, and the daily gazettes.

mod article;
mod attribution;
mod compare;
mod document;
mod find;
mod gazette;
mod law;
mod load;
mod rule_check;
mod search;

use mcp_common::{Result, Setup, Toolset};

use crate::sources::boe::{Amendments, Boe};

const NAME: &str = "boe";

struct BoeTools {
    boe: Boe,
}

pub(super) fn toolset(setup: &Setup) -> Result<Toolset> {
    let boe = Boe::new(setup)?;
    let groups = [
        BoeTools::article_tools,
        BoeTools::compare_tools,
        BoeTools::document_tools,
        BoeTools::find_tools,
        BoeTools::gazette_tools,
        BoeTools::law_tools,
        BoeTools::search_tools,
    ];
    Ok(Toolset::new(NAME, BoeTools { boe: boe.clone() }, groups)
        .with_prompt(gazette::boe_for_my_trade())
        .with_resource(article::resource(&boe))
        .with_check("BOE", boe, Boe::check)
        .with_check("Built-in rules", Amendments::new(setup)?, rule_check::check))
}
