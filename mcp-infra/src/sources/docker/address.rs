//! Where the engine is, found in the order in which the Docker CLI looks.

use std::path::{Path, PathBuf};
use std::{env, fmt};

use mcp_common::{Error, Result, text};
use url::Url;

use super::context;
use super::tls::Tls;
use crate::model::identity::{is_loopback, name_at};
use crate::sources::ssh::destination::Destination;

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
    Http(Url, Option<Tls>),
    /// With the path of the socket there, if it is not the usual one.
    Ssh(Destination, Option<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Address {
    pub route: Route,
    /// What named it, such as "DOCKER_HOST".
    pub origin: String,
}

impl Address {
    /// `tls` is used if it `is_wanted`, and also for https:// and for the port that is kept for TLS.
    fn parse(typed: &str, origin: &str, tls: &Tls, is_wanted: bool) -> Result<Self> {
        let invalid = || {
            Error::operator(format!(
                "Docker's address, from {origin}, is not valid. \
                 Use unix:///path/to/docker.sock, npipe:////./pipe/NAME, tcp://HOST:PORT or ssh://USER@HOST."
            ))
        };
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
            "ssh" => over_ssh(rest).ok_or_else(invalid)?,
            scheme @ ("tcp" | "http" | "https") => {
                let url = Url::parse(&format!("tcp://{rest}")).map_err(|_| invalid())?;
                let is_secure = scheme == "https" || is_wanted || url.port() == Some(TLS_PORT);
                let (scheme, usual_port) = if is_secure { ("https", TLS_PORT) } else { ("http", PLAIN_PORT) };
                let (host, port) = (url.host_str().ok_or_else(invalid)?, url.port().unwrap_or(usual_port));
                let url = Url::parse(&format!("{scheme}://{host}:{port}{}", url.path())).map_err(|_| invalid())?;
                Route::Http(url, is_secure.then(|| tls.clone()))
            }
            _ => return Err(invalid()),
        };
        Ok(Self { route, origin: origin.to_owned() })
    }

    pub(super) fn is_over_ssh(&self) -> bool {
        matches!(self.route, Route::Ssh(..))
    }

    pub(super) fn is_named_pipe(&self) -> bool {
        cfg!(windows) && matches!(self.route, Route::Socket(_))
    }

    /// The engine's machine, when that is not this one.
    pub(super) fn remote_host(&self) -> Option<String> {
        match &self.route {
            Route::Socket(_) => None,
            Route::Http(url, _) => url.host_str().filter(|host| !is_loopback(host)).map(str::to_owned),
            Route::Ssh(destination, _) => Some(name_at(&destination.host, destination.port)),
        }
    }
}

fn over_ssh(address: &str) -> Option<Route> {
    let (destination, socket) = address.split_at(address.find('/').unwrap_or(address.len()));
    let is_plain = socket.chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c));
    let socket = (socket.len() > 1).then(|| socket.to_owned());
    is_plain.then_some(Route::Ssh(Destination::parse(destination)?, socket))
}

/// "/run/docker.sock (from DOCKER_HOST)"
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.route {
            Route::Socket(path) => write!(f, "{} (from {})", path.display(), self.origin),
            Route::Http(url, _) => write!(f, "{} (from {})", url.authority(), self.origin),
            Route::Ssh(destination, _) => write!(f, "{} (from {})", destination.command(), self.origin),
        }
    }
}

/// Everything that decides where the engine is looked for.
#[derive(Default)]
pub(super) struct Search {
    /// With the setting that it is from.
    configured: Option<(String, &'static str)>,
    over_ssh: Option<Destination>,
    docker_host: Option<String>,
    wants_tls: bool,
    tls: Tls,
    context: Option<String>,
    /// The Docker CLI's own folder.
    cli_folder: Option<PathBuf>,
    usual_sockets: Vec<PathBuf>,
}

impl Search {
    /// For an entry under `docker` in `[machines]`: an address, or else the name of a context.
    pub(super) fn for_entry(entry: &str) -> Self {
        let (search, entry) = (Self { docker_host: None, ..Self::from_environment(None) }, entry.to_owned());
        if is_context(&entry) {
            Self { context: Some(entry), ..search }
        } else {
            Self { configured: Some((entry, "`docker` in [machines]")), ..search }
        }
    }

    pub(super) fn place_of(entry: &str) -> Option<(Option<String>, Option<u16>)> {
        if is_context(entry) {
            return (!entry.is_empty()).then_some((None, None));
        }
        Some(match Address::parse(entry, "", &Tls::default(), false).ok()?.route {
            Route::Socket(_) => (None, None),
            Route::Http(url, _) => (url.host_str().map(str::to_owned), url.port()),
            Route::Ssh(destination, _) => (Some(destination.host), destination.port),
        })
    }

    pub(super) fn over_ssh(destination: Destination) -> Self {
        Self { over_ssh: Some(destination), ..Self::default() }
    }

    pub(super) fn from_environment(configured: Option<String>) -> Self {
        let variable = |name| env::var(name).ok().filter(|value| !value.trim().is_empty());
        let home = env::home_dir();
        let runtime_folder = variable("XDG_RUNTIME_DIR").or_else(usual_runtime_folder);
        let in_runtime = runtime_folder.map(|folder| RUNTIME_SOCKETS.map(|name| Path::new(&folder).join(name)));
        let in_home = home.as_ref().map(|home| HOME_SOCKETS.map(|name| home.join(name)));
        let mut usual_sockets: Vec<PathBuf> = SYSTEM_SOCKETS.iter().map(PathBuf::from).collect();
        // The user's own engines come before the system's Podman, which only root may open.
        usual_sockets.splice(1..1, in_runtime.into_iter().flatten().chain(in_home.into_iter().flatten()));
        let cli_folder = variable("DOCKER_CONFIG").map(PathBuf::from).or_else(|| Some(home?.join(".docker")));
        let (verifies, encrypts) = (variable("DOCKER_TLS_VERIFY").is_some(), variable("DOCKER_TLS").is_some());
        let folder = variable("DOCKER_CERT_PATH").map(PathBuf::from).or_else(|| cli_folder.clone());
        Self {
            configured: configured.map(|host| (host, "`host` in [docker]")),
            over_ssh: None,
            docker_host: variable("DOCKER_HOST"),
            wants_tls: verifies || encrypts,
            tls: Tls { folder: folder.unwrap_or_default(), skips_verification: encrypts && !verifies },
            context: variable("DOCKER_CONTEXT"),
            cli_folder,
            usual_sockets,
        }
    }

    /// The one address that is named, or else each usual socket that exists now.
    pub(super) fn addresses(&self) -> Result<Vec<Address>> {
        if let Some(destination) = self.over_ssh.clone() {
            return Ok(vec![Address {
                route: Route::Ssh(destination, None),
                origin: "`ssh` in [machines]".to_owned(),
            }]);
        }
        if let Some((host, origin)) = &self.configured {
            // The variables may be meant for another engine than one that is plainly without TLS.
            let is_plain =
                host.starts_with("http://") || host.trim_end_matches('/').ends_with(&format!(":{PLAIN_PORT}"));
            return Ok(vec![Address::parse(host, origin, &self.tls, self.wants_tls && !is_plain)?]);
        }
        if let Some(host) = &self.docker_host {
            return Ok(vec![Address::parse(host, "DOCKER_HOST", &self.tls, self.wants_tls)?]);
        }
        if let Some(context) = self.current_context() {
            return Ok(vec![self.address_of(&context)?]);
        }
        let usual =
            |path: &PathBuf| Address { route: Route::Socket(path.clone()), origin: "the usual places".to_owned() };
        Ok(self.usual_sockets.iter().filter(|path| path.exists()).map(usual).collect())
    }

    fn current_context(&self) -> Option<String> {
        let chosen = || context::current(self.cli_folder.as_ref()?);
        self.context.clone().or_else(chosen).filter(|name| !name.is_empty() && name != "default")
    }

    fn address_of(&self, name: &str) -> Result<Address> {
        let origin = format!("the context \"{}\"", text::truncate(name, 60));
        let stored = self.cli_folder.as_ref().and_then(|folder| context::named(folder, name)).ok_or_else(|| {
            Error::operator(format!(
                "Docker is set to use {origin}, which does not exist. `docker context ls` lists those that do."
            ))
        })?;
        let tls = stored.tls.clone().unwrap_or_else(|| Tls { skips_verification: false, ..self.tls.clone() });
        Address::parse(&stored.host, &origin, &tls, stored.tls.is_some())
    }
}

fn is_context(entry: &str) -> bool {
    !entry.contains([':', '/'])
}

/// Most MCP clients do not pass `XDG_RUNTIME_DIR` on to the servers that they start.
#[cfg_attr(unix, expect(clippy::unnecessary_wraps, reason = "other systems have none"))]
fn usual_runtime_folder() -> Option<String> {
    #[cfg(unix)]
    return Some(format!("/run/user/{}", rustix::process::getuid().as_raw()));
    #[cfg(not(unix))]
    None
}

#[cfg(test)]
mod tests {
    use std::fs;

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
        search.configured = Some((" /own.sock".to_owned(), "`host` in [docker]"));
        assert_eq!(found(&search), "/own.sock (from `host` in [docker])");
    }

    #[test]
    fn an_address_says_how_its_engine_is_reached() {
        let cases = [
            ("ssh://ana@nas:22/run/user/7/docker.sock", false, "ssh -p 22 ana@nas /run/user/7/docker.sock"),
            ("tcp://nas:2376", false, "https://nas:2376/"),
            ("tcp://nas", true, "https://nas:2376/"),
            ("https://nas:9000", false, "https://nas:9000/"),
            ("tcp://nas:9000", false, "http://nas:9000/"),
            ("ssh://nas/a;b", false, "not valid"),
            ("ssh://-oProxyCommand=x", false, "not valid"),
            ("fd://", false, "not valid"),
            ("tcp://nas:port", false, "not valid"),
        ];
        for (typed, wants_tls, said) in cases {
            let read = match Address::parse(typed, "", &Tls::default(), wants_tls).map(|address| address.route) {
                Ok(Route::Http(url, _)) => url.to_string(),
                Ok(Route::Ssh(destination, socket)) => format!("{} {}", destination.command(), socket.unwrap()),
                other => format!("{other:?}"),
            };
            assert!(read.contains(said), "{typed}: {read}");
        }
    }

    #[test]
    fn only_an_engine_beyond_loopback_is_remote() {
        let remote = |typed| Address::parse(typed, "", &Tls::default(), false).unwrap().remote_host();
        assert_eq!(
            ["unix:///a.sock", "127.0.0.1:1", "tcp://[::1]", "tcp://localhost"].map(remote),
            [const { None }; 4]
        );
        assert_eq!(remote("tcp://nas:2375").as_deref(), Some("nas"));
    }
}
