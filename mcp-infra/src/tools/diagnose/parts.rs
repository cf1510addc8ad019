//! Puts what alerts and metrics say of a workload, or of its pods, under the finding that the cluster itself gave.

use std::collections::HashMap;
use std::net::SocketAddr;

use super::join::alert_name;
use crate::model::survey::{Part, Survey, Topic};

/// Alerts then join that finding. What metrics say of the same fault is dropped, since they know less of its cause.
pub(super) fn fold_parts(surveys: &mut [Survey]) {
    let (clusters, others): (Vec<_>, Vec<_>) = surveys.iter_mut().partition(|survey| !survey.parts.is_empty());
    let mut by_name: HashMap<&str, Vec<&Part>> = HashMap::new();
    for part in clusters.iter().flat_map(|survey| &survey.parts) {
        by_name.entry(&part.name).or_default().push(part);
    }
    for survey in others {
        survey.findings.retain_mut(|finding| {
            let Some(whole) = whole_of(&finding.topic, &by_name).filter(|_| finding.ended.is_none()) else {
                return true;
            };
            finding.topic = whole.clone();
            alert_name(finding).is_some()
        });
    }
}

/// `None` unless exactly one fits: two clusters may each have a "deployment shop/api".
fn whole_of<'a>(topic: &Topic, parts: &HashMap<&str, Vec<&'a Part>>) -> Option<&'a Topic> {
    let (name, cluster) = match topic {
        Topic::Reported(subject) => match subject.split_once(" in ") {
            Some((name, cluster)) => (name.to_owned(), Some(cluster)),
            None => (subject.clone(), None),
        },
        Topic::Container { namespace: Some(namespace), name } => {
            (format!("pod {namespace}/{}", name.split('/').next()?), None)
        }
        Topic::TargetDown { instance, .. } => (instance.parse::<SocketAddr>().ok()?.ip().to_string(), None),
        _ => return None,
    };
    let is_there = |part: &&&Part| cluster.is_none_or(|cluster| part.cluster.contains(cluster));
    let mut wholes = parts.get(name.as_str())?.iter().filter(is_there).map(|part| &part.whole);
    let first = wholes.next()?;
    wholes.all(|other| other == first).then_some(first)
}
