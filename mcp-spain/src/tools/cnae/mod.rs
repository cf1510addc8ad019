//! The `cnae` toolset: the national classification of economic activities, CNAE-2025 and CNAE-2009.

mod answer;
mod matches;
mod meaning;
mod search;
mod tools;
mod vocabulary;

use mcp_common::{Result, Setup, Toolset};

use crate::sources::cnae::Cnae;

const NAME: &str = "cnae";

struct CnaeTools {
    cnae: Cnae,
}

pub(super) fn toolset(setup: &Setup) -> Result<Toolset> {
    let cnae = Cnae::new(setup)?;
    Ok(Toolset::new(NAME, CnaeTools { cnae: cnae.clone() }, [CnaeTools::tools]).with_check("CNAE", cnae, Cnae::check))
}
