//! What a Compose project as a whole says about the exit of one of its services.

use std::collections::BTreeSet;

use jiff::SignedDuration;

use super::status::ContainerStatus;
use crate::sources::docker::container::Container;
use crate::sources::docker::exit::Exit;

/// Compose stops services one after another, and waits 10 seconds for each.
const ONE_STOP: SignedDuration = SignedDuration::from_mins(1);

/// The projects of the wanted services that have no service running.
pub(super) fn wholly_stopped(containers: &[Container], is_wanted: impl Fn(&Container) -> bool) -> BTreeSet<String> {
    let projects = |counts: &dyn Fn(&Container) -> bool| -> BTreeSet<&str> {
        containers.iter().filter(|one| one.is_compose_service() && counts(one)).filter_map(Container::project).collect()
    };
    let running = projects(&|container| container.state.is_active());
    projects(&is_wanted).difference(&running).map(|project| (*project).to_owned()).collect()
}

pub(super) fn is_among(container: &Container, projects: &BTreeSet<String>) -> bool {
    container.is_compose_service() && container.project().is_some_and(|project| projects.contains(project))
}

/// Marks the services that ended together with others of a project that is wholly stopped, none of them in a crash.
pub(super) fn mark_joint_stops(statuses: &mut [ContainerStatus], stopped_projects: &BTreeSet<String>) {
    for project in stopped_projects {
        let is_its_own = |seen: &&mut ContainerStatus| {
            seen.container.is_compose_service() && seen.container.project() == Some(project)
        };
        let mut services: Vec<(Exit, &mut ContainerStatus)> =
            statuses.iter_mut().filter(is_its_own).filter_map(|seen| Some((seen.last_exit()?, seen))).collect();
        services.sort_by_key(|(exit, _)| exit.at);
        for together in
            services.chunk_by_mut(|(earlier, _), (later, _)| later.at.duration_since(earlier.at) <= ONE_STOP)
        {
            let is_joint_stop = together.len() > 1 && !together.iter().any(|(exit, _)| exit.is_crash());
            for (_, seen) in together {
                seen.stopped_with_project = is_joint_stop;
            }
        }
    }
}
