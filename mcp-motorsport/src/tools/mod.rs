//! One folder for each toolset, under its public name.

mod history;
mod laps;
mod results;
mod sessions;
mod story;
mod strategy;
mod telemetry;

use mcp_common::{Result, Setup, Toolset};

use crate::sources::jolpica::Jolpica;
use crate::sources::openf1::OpenF1;

pub(crate) fn toolsets(setup: &Setup) -> Result<Vec<Toolset>> {
    let openf1 = OpenF1::new(setup)?;
    let jolpica = Jolpica::new(setup)?;
    Ok(vec![
        results::toolset(openf1.clone(), jolpica.clone()),
        history::toolset(jolpica.clone()),
        laps::toolset(openf1.clone(), jolpica),
        strategy::toolset(openf1.clone()),
        telemetry::toolset(openf1.clone()),
        story::toolset(openf1.clone()),
        sessions::toolset(openf1),
    ])
}
