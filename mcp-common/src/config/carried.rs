//! The variables that a server reads and that are set, which a client must be told to pass on.

use std::collections::BTreeMap;

use super::{Config, PREFIX};
use crate::mask_secrets;

/// Read beside the configuration, by the servers that have the section.
const READ_DIRECTLY: [(&str, &str); 7] = [
    ("server", "HTTPS_PROXY HTTP_PROXY ALL_PROXY NO_PROXY https_proxy http_proxy all_proxy no_proxy"),
    ("server", "SSL_CERT_FILE SSL_CERT_DIR XDG_CONFIG_HOME TZ"),
    ("cache", "XDG_CACHE_HOME"),
    ("docker", "DOCKER_HOST DOCKER_CONTEXT DOCKER_CONFIG DOCKER_CERT_PATH DOCKER_TLS DOCKER_TLS_VERIFY"),
    ("docker", "XDG_RUNTIME_DIR"),
    ("kubernetes", "KUBECONFIG"),
    ("machines", SSH_AGENT),
];
/// A relative path in these starts at the working directory, and a client has another.
const PATHS: [&str; 5] = ["SSL_CERT_FILE", "SSL_CERT_DIR", "DOCKER_CONFIG", "DOCKER_CERT_PATH", "KUBECONFIG"];
const SECRET_ENDINGS: [&str; 3] = ["_TOKEN", "_PASSWORD", "_HEADERS"];
const SSH_AGENT: &str = "SSH_AUTH_SOCK";

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Carried {
    /// Those whose values can be printed, and kept in a client's settings.
    pub(crate) values: BTreeMap<String, String>,
    pub(crate) secrets: Vec<String>,
    /// Set anew at each login, so that a value written down would soon be wrong.
    pub(crate) of_this_login: Vec<String>,
}

impl Config {
    /// It covers the sections that were asked for so far. The config file is left to `--config`.
    pub(crate) fn carried(&self) -> Carried {
        let mut carried = Carried::default();
        for (name, value) in self.variables.iter().filter(|(name, _)| self.reads(name)) {
            if name == SSH_AGENT {
                carried.of_this_login.push(name.clone());
            } else if is_secret(name, value) {
                carried.secrets.push(name.clone());
            } else {
                let whole = if PATHS.contains(&name.as_str()) { absolute(value) } else { None };
                carried.values.insert(name.clone(), whole.unwrap_or_else(|| value.clone()));
            }
        }
        carried
    }

    fn reads(&self, variable: &str) -> bool {
        let sections = self.own_sections.borrow();
        let is_own = |section: &&str| variable.starts_with(&format!("{PREFIX}{}_", section.to_uppercase()));
        let lists = READ_DIRECTLY.iter().filter(|(section, _)| sections.contains_key(section));
        sections.keys().any(is_own)
            || self.usual_variables.borrow().contains(variable)
            || lists.flat_map(|(_, names)| names.split(' ')).any(|name| name == variable)
    }
}

/// A web address hides a credential in its login or its query, and a proxy's may have no scheme.
fn is_secret(name: &str, value: &str) -> bool {
    let is_web =
        |item: &str| item.contains("http://") || item.contains("https://") || name.to_uppercase().ends_with("_PROXY");
    SECRET_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || value.split(',').any(|item| is_web(item) && item.contains(['@', '?']))
        || mask_secrets(value) != value
}

fn absolute(paths: &str) -> Option<String> {
    let paths = std::env::split_paths(paths).filter_map(|path| std::path::absolute(path).ok());
    std::env::join_paths(paths).ok()?.into_string().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::{ServerSettings, ServiceSettings};

    fn carried(variables: &[(&str, &str)]) -> Carried {
        let file = tempfile::NamedTempFile::new().unwrap();
        let variables = variables.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned()));
        let config = Config::from_parts(Some(file.path().into()), variables).unwrap();
        config.section::<ServerSettings>("server", &[]).unwrap();
        let usual = [("url", "GRAFANA_URL"), ("token", "GRAFANA_SERVICE_ACCOUNT_TOKEN")];
        config.section::<ServiceSettings>("grafana", &usual).unwrap();
        for section in ["machines", "kubernetes"] {
            config.own_sections.borrow_mut().insert(section, serde_json::Map::new);
        }
        config.carried()
    }

    #[test]
    fn only_what_this_server_reads_is_carried() {
        let ours = [("GRAFANA_URL", "http://grafana.lan"), ("MCP_SERVERS_MACHINES_SSH", "nas,ssh://admin@pi.lan:2222")];
        let others = [("MCP_SERVERS_BOE_URL", "http://boe.lan"), ("DOCKER_HOST", "tcp://build"), ("EDITOR", "vi")];
        let found = carried(&[&ours[..], &others, &[("SSH_AUTH_SOCK", "/tmp/ssh-1/agent.2")]].concat());
        assert_eq!(found.values, ours.iter().map(|(name, value)| ((*name).into(), (*value).into())).collect());
        assert_eq!((found.secrets.len(), found.of_this_login), (0, vec!["SSH_AUTH_SOCK".to_owned()]));
    }

    #[test]
    fn a_secret_is_known_by_its_name_or_its_value() {
        for (name, value) in [
            ("GRAFANA_SERVICE_ACCOUNT_TOKEN", "a"),
            ("MCP_SERVERS_GRAFANA_PASSWORD", "a"),
            ("MCP_SERVERS_GRAFANA_HEADERS", r#"{"X-Key": "a"}"#),
            ("GRAFANA_URL", "https://me:a@grafana.lan"),
            ("MCP_SERVERS_MACHINES_NODE_EXPORTERS", "http://nas:9100, http://pi:9100/?k=a"),
            ("https_proxy", "me:a@proxy.lan:3128"),
        ] {
            assert_eq!(carried(&[(name, value)]), Carried { secrets: vec![name.to_owned()], ..Carried::default() });
        }
    }

    #[test]
    fn a_relative_path_is_made_whole() {
        let whole = std::env::current_dir().unwrap().join("reader.yaml");
        assert_eq!(carried(&[("KUBECONFIG", "reader.yaml")]).values["KUBECONFIG"], whole.to_str().unwrap());
    }
}
