//! The names that the prompts' arguments can take. A disabled toolset's source is not asked.

use mcp_common::{Completer, Setup, Suggestion, call};

use crate::model::metrics::evaluation::Evaluation;
use crate::sources::docker::container::Container;
use crate::sources::engines::Engines;
use crate::sources::{Sources, machine};
use crate::tools;

/// Those that run come first. Each is also found by its image and its Compose project.
pub(super) fn containers(setup: &Setup, engines: &Engines) -> Completer {
    if setup.is_disabled(tools::docker::TOOLSET) {
        return Completer::among(&[]);
    }
    Completer::new(engines.clone(), |engines, _, _| async move {
        let mut containers = engines.inventory(None).await?.containers;
        containers.sort_by_key(|container| !container.state.is_active());
        let suggest =
            |one: &Container| Suggestion::new(one.name()).also(&one.image).also(one.project().unwrap_or_default());
        Ok(containers.iter().map(suggest).collect::<Vec<_>>())
    })
}

/// This machine, those of `[machines]`, and those whose exporter is in Prometheus. Each is also found by its `instance`.
pub(super) fn hosts(setup: &Setup, sources: &Sources) -> Completer {
    let prometheus = (!setup.is_disabled(tools::prometheus::TOOLSET)).then(|| sources.prometheus.clone());
    Completer::new((sources.estate.clone(), prometheus), |(estate, prometheus), _, _| async move {
        let mut hosts = vec![Suggestion::new(machine::name())];
        hosts.extend(estate.names().into_iter().map(Suggestion::new));
        let query = "count by (nodename, instance) (node_uname_info or label_replace(windows_os_hostname, 'nodename', '$1', 'hostname', '(.*)'))";
        if let Some(prometheus) = prometheus
            && let Ok(found) = prometheus.query(query, Evaluation::At(call::now())).await
        {
            let names = found.data.series().iter().map(|one| (one.labels.get("nodename"), one.labels.get("instance")));
            let mut names: Vec<_> = names.filter_map(|(name, instance)| name.or(instance).zip(instance)).collect();
            names.sort_unstable();
            hosts.extend(names.into_iter().map(|(name, instance)| Suggestion::new(name).also(instance)));
        }
        Ok(hosts)
    })
}
