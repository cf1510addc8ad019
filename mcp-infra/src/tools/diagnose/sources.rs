//! Every source that `diagnose` asks.

use crate::model::survey::Surveyor;
use crate::sources::Sources;
use crate::sources::exporters::client::Exporters;
use crate::sources::node_exporter::client::NodeExporters;
use crate::sources::prometheus::targets::Targets;

/// Each with the toolset whose switch also turns it off.
pub(super) fn surveyors(sources: &Sources) -> Vec<(&'static str, Box<dyn Surveyor>)> {
    vec![
        ("host", Box::new(sources.machine.clone())),
        ("prometheus", Box::new(NodeExporters::new(&sources.prometheus))),
        ("prometheus", Box::new(Exporters::new(&sources.prometheus))),
        ("docker", Box::new(sources.docker.clone())),
        ("endpoints", Box::new(sources.sites.clone())),
        ("alerts", Box::new(sources.alerts.clone())),
        ("prometheus", Box::new(Targets::new(&sources.prometheus))),
        ("logs", Box::new(sources.systemd.clone())),
    ]
}
