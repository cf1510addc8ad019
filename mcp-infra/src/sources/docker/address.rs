//! Where the engine is, found in the order in which the Docker CLI looks.

use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use mcp_common::{Error, Result, text};
use serde_json::Value;
use url::{Host, Url};

const PLAIN_PORT: u16 = 2375;
const TLS_PORT: u16 = 2376;
const SYSTEM_SOCKETS: &[&str] =
    if cfg!(windows) { &[r"\\.\pipe\docker_engine"] } else { &["/var/run/docker.sock", "/run/podman/podman.sock"] };
/// Rootless Docker and Podman.
const RUNTIME_SOCKETS: [&str; 2] = ["docker.sock", "podman/podman.sock"];
/// Docker Desktop on macOS and Linux, Colima, OrbStack and Rancher Desktop.
const HOME_SOCKETS: [&str; 5] = [
    ".docker/run/docker.sock",
    ".docker/desktop/docker.sock",
    ".colima/default/docker.sock",
    ".orbstack/run/docker.sock",
    ".rd/docker.sock",
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Route {
    /// A Unix socket or a Windows named pipe.
    Socket(PathBuf),
    Http(Url),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Address {
    pub route: Route,
    /// What named it, such as "DOCKER_HOST".
    pub origin: String,
}

impl Address {
    fn parse(typed: &str, origin: &str, wants_tls: bool) -> Result<Self> {
        let refuse = |problem: &str| Error::operator(format!("Docker's address, from {origin}, {problem}"));
        let forward = "Run this server on that machine, or forward its socket \
            (ssh -NL /tmp/remote.sock:/var/run/docker.sock HOST) and set `host = \"unix:///tmp/remote.sock\"` in [docker].";
        let needs_tls = || refuse(&format!("needs TLS, which is not supported. {forward}"));
        let invalid =
            || refuse("is not valid. Use unix:///path/to/docker.sock, npipe:////./pipe/NAME or tcp://HOST:PORT.");
        let typed = typed.trim();
        let (scheme, rest) =
            typed.split_once("://").unwrap_or((if typed.contains('/') { "unix" } else { "tcp" }, typed));
        let route = match scheme.to_ascii_lowercase().as_str() {
            _ if rest.is_empty() => return Err(invalid()),
            "unix" => Route::Socket(match (rest.strip_prefix("~/"), env::home_dir()) {
                (Some(below), Some(home)) => home.join(below),
                _ => rest.into(),
            }),
            "npipe" => Route::Socket(rest.replace('/', r"\").into()),
            "ssh" => return Err(refuse(&format!("uses ssh://, which is not supported. {forward}"))),
            "https" => return Err(needs_tls()),
            "tcp" | "http" => {
                let url = Url::parse(&format!("tcp://{rest}")).map_err(|_| invalid())?;
                let (host, port) = (url.host_str().ok_or_else(invalid)?, url.port().unwrap_or(PLAIN_PORT));
                if wants_tls || port == TLS_PORT {
                    return Err(needs_tls());
                }
                Route::Http(Url::parse(&format!("http://{host}:{port}{}", url.path())).map_err(|_| invalid())?)
            }
            _ => return Err(invalid()),
        };
        Ok(Self { route, origin: origin.to_owned() })
    }

    pub(super) fn is_named_pipe(&self) -> bool {
        cfg!(windows) && matches!(self.route, Route::Socket(_))
    }

    /// The engine's machine, when that is not this one.
    pub(super) fn remote_host(&self) -> Option<String> {
        let Route::Http(url) = &self.route else { return None };
        let is_local = match url.host()? {
            Host::Domain(name) => name == "localhost",
            Host::Ipv4(address) => address.is_loopback(),
            Host::Ipv6(address) => address.is_loopback(),
        };
        url.host_str().filter(|_| !is_local).map(str::to_owned)
    }
}

/// "/run/docker.sock (from DOCKER_HOST)"
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.route {
            Route::Socket(path) => write!(f, "{} (from {})", path.display(), self.origin),
            Route::Http(url) => write!(f, "{} (from {})", url.authority(), self.origin),
        }
    }
}

/// Everything that decides where the engine is looked for.
#[derive(Default)]
pub(super) struct Search {
    configured: Option<String>,
    docker_host: Option<String>,
    wants_tls: bool,
    context: Option<String>,
    /// The Docker CLI's own folder.
    cli_folder: Option<PathBuf>,
    usual_sockets: Vec<PathBuf>,
}

impl Search {
    pub(super) fn from_environment(configured: Option<String>) -> Self {
        let variable = |name| env::var(name).ok().filter(|value| !value.trim().is_empty());
        let home = env::home_dir();
        let runtime_folder = variable("XDG_RUNTIME_DIR").or_else(usual_runtime_folder);
        let in_runtime = runtime_folder.map(|folder| RUNTIME_SOCKETS.map(|name| Path::new(&folder).join(name)));
        let in_home = home.as_ref().map(|home| HOME_SOCKETS.map(|name| home.join(name)));
        let mut usual_sockets: Vec<PathBuf> = SYSTEM_SOCKETS.iter().map(PathBuf::from).collect();
        // The user's own engines come before the system's Podman, which only root may open.
        usual_sockets.splice(1..1, in_runtime.into_iter().flatten().chain(in_home.into_iter().flatten()));
        Self {
            configured,
            docker_host: variable("DOCKER_HOST"),
            wants_tls: variable("DOCKER_TLS_VERIFY").or_else(|| variable("DOCKER_TLS")).is_some(),
            context: variable("DOCKER_CONTEXT"),
            cli_folder: variable("DOCKER_CONFIG").map(PathBuf::from).or_else(|| Some(home?.join(".docker"))),
            usual_sockets,
        }
    }

    /// The one address that is named, or else each usual socket that exists now.
    pub(super) fn addresses(&self) -> Result<Vec<Address>> {
        if let Some(host) = &self.configured {
            return Ok(vec![Address::parse(host, "`host` in [docker]", false)?]);
        }
        if let Some(host) = &self.docker_host {
            return Ok(vec![Address::parse(host, "DOCKER_HOST", self.wants_tls)?]);
        }
        if let Some(context) = self.current_context() {
            return Ok(vec![self.address_of(&context)?]);
        }
        let usual =
            |path: &PathBuf| Address { route: Route::Socket(path.clone()), origin: "the usual places".to_owned() };
        Ok(self.usual_sockets.iter().filter(|path| path.exists()).map(usual).collect())
    }

    fn current_context(&self) -> Option<String> {
        let chosen = || {
            let config = read_json(&self.cli_folder.as_ref()?.join("config.json"))?;
            config["currentContext"].as_str().map(str::to_owned)
        };
        self.context.clone().or_else(chosen).filter(|name| !name.is_empty() && name != "default")
    }

    fn address_of(&self, context: &str) -> Result<Address> {
        let origin = format!("the context \"{}\"", text::truncate(context, 60));
        let (host, has_certificates) =
            self.cli_folder.as_ref().and_then(|folder| stored_context(&folder.join("contexts"), context)).ok_or_else(|| {
                Error::operator(format!(
                    "Docker is set to use {origin}, which does not exist. Run `docker context use`, or set `host` in [docker]."
                ))
            })?;
        Address::parse(&host, &origin, has_certificates)
    }
}

/// Most MCP clients do not pass `XDG_RUNTIME_DIR` on to the servers that they start.
#[cfg_attr(unix, expect(clippy::unnecessary_wraps, reason = "other systems have none"))]
fn usual_runtime_folder() -> Option<String> {
    #[cfg(unix)]
    return Some(format!("/run/user/{}", rustix::process::getuid().as_raw()));
    #[cfg(not(unix))]
    None
}

/// A context's address, and whether it has TLS certificates.
fn stored_context(contexts: &Path, name: &str) -> Option<(String, bool)> {
    fs::read_dir(contexts.join("meta")).ok()?.flatten().find_map(|entry| {
        let meta = read_json(&entry.path().join("meta.json")).filter(|meta| meta["Name"] == name)?;
        let host = meta["Endpoints"]["docker"]["Host"].as_str()?.to_owned();
        Some((host, contexts.join("tls").join(entry.file_name()).exists()))
    })
}

fn read_json(path: &Path) -> Option<Value> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(search: &Search) -> String {
        search.addresses().map_or_else(|error| error.to_string(), text::list)
    }

    #[test]
    fn each_way_to_name_the_engine_gives_way_to_the_one_before_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let usual_sockets = vec![path("first.sock"), path("second.sock")];
        let mut search = Search { cli_folder: Some(path("")), usual_sockets, ..Search::default() };
        assert_eq!(search.addresses(), Ok(Vec::new()));

        fs::write(path("second.sock"), "").unwrap();
        assert!(found(&search).ends_with("second.sock (from the usual places)"));

        for name in ["colima", "work"] {
            let meta =
                serde_json::json!({"Name": name, "Endpoints": {"docker": {"Host": format!("unix:///{name}.sock")}}});
            fs::create_dir_all(path(&format!("contexts/meta/hash-{name}"))).unwrap();
            fs::write(path(&format!("contexts/meta/hash-{name}/meta.json")), meta.to_string()).unwrap();
        }
        fs::write(path("config.json"), r#"{"currentContext": "colima"}"#).unwrap();
        assert_eq!(found(&search), "/colima.sock (from the context \"colima\")");
        for (context, said) in [("work", "/work.sock"), ("default", "second.sock"), ("gone", "does not exist")] {
            search.context = Some(context.to_owned());
            assert!(found(&search).contains(said), "{context}");
        }

        search.docker_host = Some("TCP://nas".to_owned());
        assert_eq!(found(&search), "nas:2375 (from DOCKER_HOST)");
        search.configured = Some(" /own.sock".to_owned());
        assert_eq!(found(&search), "/own.sock (from `host` in [docker])");
    }

    #[test]
    fn an_address_that_cannot_be_used_is_explained() {
        let cases = [
            ("ssh://ana@nas", false, "uses ssh://"),
            ("tcp://nas:2376", false, "needs TLS"),
            ("tcp://nas:9000", true, "needs TLS"),
            ("https://nas", false, "needs TLS"),
            ("fd://", false, "not valid"),
            ("tcp://nas:port", false, "not valid"),
        ];
        for (typed, wants_tls, said) in cases {
            assert!(Address::parse(typed, "", wants_tls).unwrap_err().to_string().contains(said), "{typed}");
        }
    }

    #[test]
    fn only_an_engine_beyond_loopback_is_remote() {
        let remote = |typed| Address::parse(typed, "", false).unwrap().remote_host();
        assert_eq!(
            ["unix:///a.sock", "127.0.0.1:1", "tcp://[::1]", "tcp://localhost"].map(remote),
            [const { None }; 4]
        );
        assert_eq!(remote("tcp://nas:2375").as_deref(), Some("nas"));
    }
}
