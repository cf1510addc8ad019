//! The `catastro` toolset: properties by reference, address, coordinates or rural parcel number.

mod address;
mod answer;
mod chart;
mod interior;
mod load;
mod names;
mod question;
mod summary;
mod tools;

use mcp_common::{Result, Setup, Toolset};

use crate::sources::catastro::Catastro;

const NAME: &str = "catastro";

struct CatastroTools {
    catastro: Catastro,
}

pub(super) fn toolset(setup: &Setup) -> Result<Toolset> {
    let catastro = Catastro::new(setup)?;
    let tools = CatastroTools { catastro: catastro.clone() };
    Ok(Toolset::new(NAME, tools, [CatastroTools::tools]).with_check("Catastro", catastro, Catastro::check))
}
