//! Which engine answers, and in which version of the API to speak to it.

use serde::Deserialize;

use super::details::or_default;

/// The newest API whose replies are known to have the shapes read here.
const NEWEST_API: (u32, u32) = (1, 47);
const FIRST_PODMAN_WITH_STOPPED_BY_USER: (u32, u32) = (4, 7);

#[derive(Clone, Default, Deserialize)]
pub(super) struct Version {
    #[serde(rename = "Version")]
    pub release: String,
    #[serde(rename = "ApiVersion")]
    newest_api: String,
    #[serde(rename = "MinAPIVersion")]
    oldest_api: Option<String>,
    #[serde(rename = "Components", default, deserialize_with = "or_default")]
    components: Vec<Component>,
}

#[derive(Clone, Deserialize)]
struct Component {
    #[serde(rename = "Name", default)]
    name: String,
}

impl Version {
    pub(super) fn agreed_api(&self) -> Option<String> {
        let oldest = self.oldest_api.as_deref().and_then(major_and_minor).unwrap_or_default();
        let (major, minor) = major_and_minor(&self.newest_api)?.min(NEWEST_API).max(oldest);
        Some(format!("{major}.{minor}"))
    }

    pub(crate) fn is_podman(&self) -> bool {
        self.components.iter().any(|component| component.name == "Podman Engine")
    }

    pub(super) fn records_stops_by_user(&self) -> bool {
        self.is_podman() && major_and_minor(&self.release) >= Some(FIRST_PODMAN_WITH_STOPPED_BY_USER)
    }
}

fn major_and_minor(version: &str) -> Option<(u32, u32)> {
    let mut numbers = version.split('.').map(|number| number.parse().ok());
    numbers.next()?.zip(numbers.next()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_agreed_api_is_one_that_the_engine_speaks() {
        let agreed = |newest: &str, oldest: &str| {
            Version { newest_api: newest.into(), oldest_api: Some(oldest.into()), ..Version::default() }.agreed_api()
        };
        assert_eq!(agreed("1.41", "1.12").unwrap(), "1.41");
        assert_eq!(agreed("1.52", "1.44").unwrap(), "1.47");
        assert_eq!(agreed("1.100", "1.50").unwrap(), "1.50");
        assert_eq!(agreed("", ""), None);
    }
}
