//! Every source that `diagnose` asks.

use crate::model::survey::Surveyor;
use crate::sources::Shared;
use crate::sources::exporters::client::Exporters;
use crate::sources::node_exporter::client::Fleet;
use crate::sources::prometheus::targets::Targets;

/// Each with the toolset whose switch also turns it off.
pub(super) fn surveyors(shared: &Shared) -> Vec<(&'static str, Box<dyn Surveyor>)> {
    vec![
        ("host", Box::new(shared.machine.clone())),
        ("prometheus", Box::new(Fleet::new(&shared.prometheus))),
        ("prometheus", Box::new(Exporters::new(&shared.prometheus))),
        ("docker", Box::new(shared.docker.clone())),
        ("endpoints", Box::new(shared.sites.clone())),
        ("alerts", Box::new(shared.alerts.clone())),
        ("prometheus", Box::new(Targets::new(&shared.prometheus))),
        ("logs", Box::new(shared.systemd.clone())),
    ]
}
