//! The `[kubernetes]` section, and the contexts that it opens.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kube::config::{KubeConfigOptions, Kubeconfig};
use mcp_common::{Error, Result, Setup, text};
use schemars::JsonSchema;
use serde::Deserialize;

use super::client::{Cluster, KUBERNETES};
use super::failure;
use super::session::{Access, Sessions};

const POD_TOKEN: &str = "/var/run/secrets/kubernetes.io/serviceaccount/token";
/// The name of the context that a pod's own account gives.
const IN_CLUSTER: &str = "in-cluster";

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Settings {
    enabled: Option<bool>,
    kubeconfig: Option<PathBuf>,
    contexts: Vec<String>,
}

/// The kubeconfig is read on every call, so that a change of context or credentials is seen.
#[derive(Clone)]
pub(crate) struct Kubernetes {
    settings: Arc<Settings>,
    sessions: Sessions,
    config_file: String,
}

/// One context that may be read.
pub(crate) struct Context {
    pub name: String,
    /// As messages and sources call it: "Kubernetes", or among several "Kubernetes (prod)".
    pub title: String,
    /// `None` for the pod's own account.
    kubeconfig: Option<Kubeconfig>,
}

impl Kubernetes {
    pub(crate) fn new(setup: &Setup) -> Result<Self> {
        let mut settings: Settings = setup.section(KUBERNETES.section)?;
        settings.kubeconfig = settings.kubeconfig.map(|path| setup.resolve_path(&path));
        let mut seen = std::collections::HashSet::new();
        settings.contexts.retain(|name| seen.insert(name.clone()));
        let sessions = Sessions::new(setup.connector());
        Ok(Self { settings: Arc::new(settings), sessions, config_file: setup.config_file() })
    }

    pub(crate) fn is_on(&self) -> bool {
        self.settings.enabled.unwrap_or_else(is_in_pod)
    }

    /// Whether the operator has said `enabled`, one way or the other.
    pub(crate) fn is_chosen(&self) -> bool {
        self.settings.enabled.is_some()
    }

    pub(crate) fn has_kubeconfig(&self) -> bool {
        !self.files().is_empty()
    }

    pub(crate) fn how_to_switch_on(&self) -> String {
        format!("Set `enabled = true` in the [kubernetes] section of {}.", self.config_file)
    }

    pub(crate) fn configured_contexts(&self) -> &[String] {
        &self.settings.contexts
    }

    /// All the configured contexts, or the one of them that `typed` names.
    pub(crate) fn contexts(&self, typed: Option<&str>) -> Result<Vec<Context>> {
        if !self.is_on() {
            return Err(Error::operator(format!("Kubernetes is switched off. {}", self.how_to_switch_on())));
        }
        let kubeconfig = self.kubeconfig()?;
        let names = match (&kubeconfig, self.settings.contexts.as_slice()) {
            (None, _) => vec![IN_CLUSTER.to_owned()],
            (Some(kubeconfig), []) => vec![current_context(kubeconfig)?],
            (Some(_), names) => names.to_vec(),
        };
        let chosen = typed.map(|typed| choose(&names, typed)).transpose()?;
        let context = |name: &String| Context {
            name: name.clone(),
            title: if names.len() == 1 { KUBERNETES.name.to_owned() } else { format!("{} ({name})", KUBERNETES.name) },
            kubeconfig: kubeconfig.clone(),
        };
        Ok(names.iter().filter(|name| chosen.is_none_or(|chosen| chosen == *name)).map(context).collect())
    }

    pub(crate) async fn connect(&self, context: &Context) -> Result<Cluster> {
        let access = match &context.kubeconfig {
            Some(kubeconfig) => access(kubeconfig, &context.name).await?,
            None => Access {
                config: kube::Config::incluster()
                    .map_err(|error| Error::operator(format!("This pod's service account cannot be used: {error}.")))?,
                proxy: None,
            },
        };
        let session = self.sessions.open(&context.name, access).await?;
        Cluster::open(context, session).await
    }

    /// Those that exist, in kubectl's order.
    fn files(&self) -> Vec<PathBuf> {
        let listed = std::env::var_os("KUBECONFIG").filter(|list| !list.is_empty());
        let named = match (&self.settings.kubeconfig, listed) {
            (Some(file), _) => return vec![file.clone()],
            (None, Some(list)) => std::env::split_paths(&list).collect(),
            (None, None) => Vec::from_iter(std::env::home_dir().map(|home| home.join(".kube").join("config"))),
        };
        named.into_iter().filter(|file| file.is_file()).collect()
    }

    /// `None` for the pod's own account. A kubeconfig is never used unasked.
    fn kubeconfig(&self) -> Result<Option<Kubeconfig>> {
        let files = if self.is_chosen() { self.files() } else { Vec::new() };
        if files.is_empty() && is_in_pod() {
            return Ok(None);
        } else if files.is_empty() {
            return Err(Error::operator(format!(
                "No kubeconfig was found in KUBECONFIG or ~/.kube/config. Set `kubeconfig` in the [kubernetes] section of {}.",
                self.config_file
            )));
        }
        let merge = |merged: Kubeconfig, file: &PathBuf| {
            let next = Kubeconfig::read_from(file).and_then(|next| merged.merge(next));
            next.map_err(|error| failure::of_kubeconfig(&file.display().to_string(), &error))
        };
        files.iter().try_fold(Kubeconfig::default(), merge).map(Some)
    }
}

fn is_in_pod() -> bool {
    std::env::var_os("KUBERNETES_SERVICE_HOST").is_some() && Path::new(POD_TOKEN).exists()
}

fn context_names(kubeconfig: &Kubeconfig) -> String {
    match kubeconfig.contexts.as_slice() {
        [] => "none".to_owned(),
        contexts => text::some_of(contexts.iter().map(|context| &context.name), 10),
    }
}

fn current_context(kubeconfig: &Kubeconfig) -> Result<String> {
    kubeconfig.current_context.clone().filter(|name| !name.is_empty()).ok_or_else(|| {
        let names = context_names(kubeconfig);
        Error::operator(format!(
            "The kubeconfig has no current context. Set `contexts` in [kubernetes]; it has {names}."
        ))
    })
}

/// A cloud's context is a long path that ends in the cluster's name, so a part that fits only one is enough.
fn choose<'a>(names: &'a [String], typed: &str) -> Result<&'a String> {
    let wanted = typed.trim().to_lowercase();
    let exact = names.iter().find(|name| name.to_lowercase() == wanted);
    let partial: Vec<&String> = names.iter().filter(|name| name.to_lowercase().contains(&wanted)).collect();
    exact.or(partial.first().copied().filter(|_| partial.len() == 1)).ok_or_else(|| {
        Error::caller(format!(
            "`context` \"{}\" names no one configured context. They are: {}. More can be listed under `contexts` in [kubernetes].",
            text::truncate(typed, 80),
            text::some_of(names, 10)
        ))
    })
}

async fn access(kubeconfig: &Kubeconfig, name: &str) -> Result<Access> {
    let context = kubeconfig.contexts.iter().find(|context| context.name == name).ok_or_else(|| {
        Error::operator(format!("The kubeconfig has no context \"{name}\". It has {}.", context_names(kubeconfig)))
    })?;
    // `kube` fills its own `proxy_url` from HTTPS_PROXY too, without heeding NO_PROXY.
    let cluster_name = context.context.as_ref().map(|context| &context.cluster);
    let cluster = kubeconfig.clusters.iter().find(|cluster| Some(&cluster.name) == cluster_name);
    let proxy = cluster.and_then(|cluster| cluster.cluster.as_ref()?.proxy_url.clone()).filter(|url| !url.is_empty());
    let options = KubeConfigOptions { context: Some(name.to_owned()), ..KubeConfigOptions::default() };
    let config = kube::Config::from_custom_kubeconfig(kubeconfig.clone(), &options).await;
    Ok(Access { config: config.map_err(|error| failure::of_kubeconfig(&format!("context {name}"), &error))?, proxy })
}
