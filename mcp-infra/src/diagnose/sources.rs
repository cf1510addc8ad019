//! Every source that `diagnose` asks.

use mcp_common::{Result, Setup};

use crate::survey::Surveyor;

/// Each with the toolset whose switch also turns it off.
pub(super) fn surveyors(setup: &Setup) -> Result<Vec<(&'static str, Box<dyn Surveyor>)>> {
    Ok(vec![
        ("host", Box::new(crate::host::ThisMachine::new(setup)?)),
        ("prometheus", Box::new(crate::fleet::Fleet::new(setup)?)),
        ("docker", Box::new(crate::docker::Docker::new(setup)?)),
        ("endpoints", Box::new(crate::endpoints::Sites::new(setup)?)),
        ("alerts", Box::new(crate::alerts::Alerts::new(setup)?)),
        ("prometheus", Box::new(crate::targets::Targets::new(setup)?)),
        ("logs", Box::new(crate::systemd::Systemd::new(setup)?)),
    ])
}
