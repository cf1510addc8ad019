//! One folder for each toolset, under its public name.

mod history;
mod laps;
mod results;
mod sessions;
mod story;
mod strategy;
mod telemetry;

use mcp_common::{Result, Setup, Toolset};

use crate::sources::history::History;
use crate::sources::openf1::OpenF1;

pub(crate) fn toolsets(setup: &Setup) -> Result<Vec<Toolset>> {
    let openf1 = OpenF1::new(setup)?;
    let history = History::new(setup)?;
    Ok(vec![
        results::toolset(openf1.clone(), history.clone()),
        history::toolset(history.clone()),
        laps::toolset(openf1.clone(), history),
        strategy::toolset(openf1.clone()),
        telemetry::toolset(openf1.clone()),
        story::toolset(openf1.clone()),
        sessions::toolset(openf1),
    ])
}
