//! The open data of the Agencia Estatal Boletín Oficial del Estado.

mod article;
mod attribution;
mod compare;
mod document;
mod find;
pub(crate) mod gazette;
mod law;
mod load;
pub(crate) mod rule_check;
mod search;

use mcp_common::{Result, Setup, Toolset};

use crate::sources::boe::Boe;

pub(crate) fn toolset(setup: &Setup) -> Result<Toolset> {
    let boe = Boe::new(setup)?;
    let mut tools = Boe::gazette_tools();
    tools += Boe::compare_tools();
    tools += Boe::find_tools();
    tools += Boe::article_tools();
    tools += Boe::document_tools();
    tools += Boe::search_tools();
    tools += Boe::status_tools();
    Ok(Toolset::new("boe", boe.clone(), tools)
        .with_prompt(gazette::boe_for_my_trade())
        .with_resource(article::resource(&boe))
        .with_check("BOE", boe, Boe::check))
}
