//! Signs in to a cluster, and keeps the credentials and connections for later calls.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use futures_util::future::{BoxFuture, Shared};
use futures_util::{FutureExt, TryFutureExt};
use http::HeaderMap;
use kube::client::ConfigExt;
use kube::client::middleware::{AuthLayer, ExtraHeadersLayer};
use kube::config::ExecInteractiveMode;
use mcp_common::{Connector, Error, Instance, Result, Upstream};
use reqwest::{ClientBuilder, Proxy};
use tokio::time::Instant;
use tower::{BoxError, ServiceBuilder, ServiceExt};
use url::Url;

use super::client::KUBERNETES;
use super::failure;

/// A certificate, or a plugin's token that names no end, is asked for again after this long.
const LIFETIME: Duration = Duration::from_mins(10);

pub(super) struct Access {
    pub config: kube::Config,
    /// The cluster's own `proxy-url`.
    pub proxy: Option<String>,
}

impl Access {
    /// Changes when the kubeconfig's entry does.
    fn identity(&self) -> Result<String> {
        let kube::Config { cluster_url, default_namespace, root_cert, accept_invalid_certs, tls_server_name, .. } =
            &self.config;
        let cluster = (cluster_url.to_string(), root_cert, accept_invalid_certs, tls_server_name, &self.proxy);
        serde_json::to_string(&(cluster, default_namespace, &self.config.auth_info)).map_err(Error::internal)
    }
}

/// Shared, so that a plugin which outlasts one call is not started again by the next.
type Opening = Shared<BoxFuture<'static, Result<Arc<Session>>>>;

/// By context, with the identity that each was opened for.
#[derive(Clone)]
pub(super) struct Sessions {
    connector: Connector,
    open: Arc<Mutex<HashMap<String, (String, Opening)>>>,
}

impl Sessions {
    pub(super) fn new(connector: Connector) -> Self {
        Self { connector, open: Arc::default() }
    }

    pub(super) async fn open(&self, context: &str, access: Access) -> Result<Arc<Session>> {
        let identity = access.identity()?;
        let opening = {
            let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
            let is_usable = |opening: &Opening| {
                opening.clone().now_or_never().is_none_or(|done| done.is_ok_and(|session| session.is_fresh()))
            };
            let kept = open.get(context).filter(|(known, opening)| *known == identity && is_usable(opening));
            if let Some((_, opening)) = kept {
                opening.clone()
            } else {
                let opening = self.start(access);
                open.insert(context.to_owned(), (identity, opening.clone()));
                opening
            }
        };
        opening.await
    }

    /// On a thread of its own, since `kube` waits for a plugin for as long as it runs.
    fn start(&self, access: Access) -> Opening {
        let (connector, (sender, receiver)) = (self.connector.clone(), tokio::sync::oneshot::channel());
        std::thread::spawn(move || sender.send(Session::sign_in(connector, access).map(Arc::new)).is_ok());
        receiver.map(|sent| sent.map_err(Error::internal)?).boxed().shared()
    }
}

pub(super) struct Session {
    pub default_namespace: String,
    connector: Connector,
    url: Url,
    transport: Arc<dyn Fn(ClientBuilder) -> ClientBuilder + Send + Sync>,
    authorization: Option<AuthLayer>,
    impersonation: ExtraHeadersLayer,
    /// With the headers that it sends.
    upstream: Mutex<Option<(HeaderMap, Upstream)>>,
    opened: Instant,
    is_spoilt: AtomicBool,
}

impl Session {
    fn sign_in(connector: Connector, Access { mut config, proxy }: Access) -> Result<Self> {
        // Otherwise the plugin is given our stdin, which carries the protocol.
        if let Some(plugin) = &mut config.auth_info.exec {
            plugin.interactive_mode = Some(ExecInteractiveMode::Never);
        }
        let authorization = config.auth_layer().map_err(|error| failure::of_sign_in(&error))?;
        if authorization.is_some() {
            // It gave a token, and would be run again to be asked for a certificate.
            config.auth_info.exec = None;
        }
        let mut url = Url::parse(&config.cluster_url.to_string())
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or_else(|| Error::operator("The kubeconfig's `server` must start with https://."))?;
        let tls = (url.scheme() == "https").then(|| config.rustls_client_config());
        let tls = tls.transpose().map_err(|error| failure::of_sign_in(&error))?;
        let route = Route::new(&mut url, config.tls_server_name.as_deref(), proxy.as_deref())?;
        let transport = move |builder| match (route.apply(builder), &tls) {
            (builder, Some(tls)) => builder.tls_backend_preconfigured(tls.clone()),
            (builder, None) => builder,
        };
        Ok(Self {
            impersonation: config.extra_headers_layer().map_err(|error| failure::of_sign_in(&error))?,
            default_namespace: config.default_namespace,
            connector,
            url,
            transport: Arc::new(transport),
            authorization,
            upstream: Mutex::default(),
            opened: Instant::now(),
            is_spoilt: AtomicBool::new(false),
        })
    }

    fn is_fresh(&self) -> bool {
        self.opened.elapsed() < LIFETIME && !self.is_spoilt.load(Ordering::Relaxed)
    }

    /// Has the next call sign in again.
    pub(super) fn spoil(&self) {
        self.is_spoilt.store(true, Ordering::Relaxed);
    }

    /// With a token that `kube` has renewed, if it was about to end.
    pub(super) async fn upstream(&self, title: &str) -> Result<Upstream> {
        let headers = self.headers().await.inspect_err(|_| self.spoil())?;
        let mut kept = self.upstream.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, upstream)) = kept.as_ref().filter(|(sent, _)| *sent == headers) {
            return Ok(upstream.clone());
        }
        let transport = Arc::clone(&self.transport);
        let instance = Instance::at_url(title, self.url.clone()).with_transport(move |builder| transport(builder));
        let instance = headers.iter().fold(instance, |instance, (name, value)| {
            instance.with_header(name.as_str(), String::from_utf8_lossy(value.as_bytes()))
        });
        let upstream = self.connector.connect(&KUBERNETES, instance)?;
        *kept = Some((headers, upstream.clone()));
        Ok(upstream)
    }

    /// `kube` gives credentials only as layers over a service, so this service hands back what they add.
    fn headers(&self) -> BoxFuture<'static, Result<HeaderMap>> {
        let echo = |request: http::Request<String>| {
            std::future::ready(Ok::<_, BoxError>(http::Response::new(request.into_parts().0.headers)))
        };
        let layers = ServiceBuilder::new().option_layer(self.authorization.as_ref()).layer(&self.impersonation);
        let response = layers.service_fn(echo).oneshot(http::Request::new(String::new()));
        response
            .map_ok(http::Response::into_body)
            .map_err(|error: BoxError| failure::of_sign_in(error.as_ref()))
            .boxed()
    }
}

/// How connections reach the API server.
enum Route {
    Usual,
    Through(Box<Proxy>),
    /// The certificate is for this name, and the server is at these addresses.
    Renamed(String, Vec<SocketAddr>),
}

impl Route {
    fn new(url: &mut Url, server_name: Option<&str>, proxy: Option<&str>) -> Result<Self> {
        let unsupported = |what: &str| Error::operator(format!("The kubeconfig has {what}, which is not supported."));
        match (server_name.filter(|name| !name.is_empty() && Some(*name) != url.host_str()), proxy) {
            (None, None) => Ok(Self::Usual),
            (None, Some(proxy)) => {
                let usable = Proxy::all(proxy).ok().filter(|_| proxy.starts_with("http"));
                usable.map(Box::new).map(Self::Through).ok_or_else(|| unsupported("a `proxy-url` that is not HTTP"))
            }
            (Some(_), Some(_)) => Err(unsupported("both `proxy-url` and `tls-server-name`")),
            (Some(name), None) if name.parse::<IpAddr>().is_ok() => Err(unsupported("an address as `tls-server-name`")),
            (Some(name), None) => {
                let host = url.host_str().unwrap_or_default();
                let addresses = format!("{host}:{}", url.port_or_known_default().unwrap_or_default()).to_socket_addrs();
                let addresses = addresses
                    .map_err(|error| Error::operator(format!("The cluster's host {host} was not found: {error}.")))?;
                url.set_host(Some(name)).map_err(|_| unsupported("a `tls-server-name` that is no host's name"))?;
                Ok(Self::Renamed(name.to_lowercase(), addresses.collect()))
            }
        }
    }

    fn apply(&self, builder: ClientBuilder) -> ClientBuilder {
        match self {
            Self::Usual => builder,
            Self::Through(proxy) => builder.proxy(Proxy::clone(proxy)),
            Self::Renamed(name, addresses) => builder.no_proxy().resolve_to_addrs(name, addresses),
        }
    }
}
