//! Finds dashboards in Grafana and fetches them, with their library panels.

use futures_util::{StreamExt, stream};
use mcp_common::{Error, Result, text};
use serde::{Deserialize, Deserializer, de};
use serde_json::{Map, Value};

use super::client::Grafana;
use super::dashboard::{Dashboard, Panel, only, some_of};
use super::search::Hit;
use super::{classic, v2};

/// What one search gives, by Grafana's default.
pub(crate) const MOST_HITS: usize = 1000;
const V2_VERSIONS: [&str; 3] = ["v2", "v2beta1", "v2alpha1"];
const FETCHES_AT_ONCE: usize = 8;

pub(crate) struct Found {
    pub hits: Vec<Hit>,
    /// Grafana's own search found nothing, and these only resemble the question.
    pub is_loose: bool,
    pub is_cut_off: bool,
}

#[derive(Deserialize)]
struct Classic {
    #[serde(deserialize_with = "model")]
    dashboard: Value,
    #[serde(default)]
    meta: Value,
}

#[derive(Deserialize)]
struct Resource {
    #[serde(deserialize_with = "model")]
    spec: Value,
}

#[derive(Deserialize)]
struct LibraryElement {
    #[serde(deserialize_with = "model")]
    result: Value,
}

/// What reads a model passes over all that it does not know, so anything else would be a dashboard with no panels.
fn model<'de, D: Deserializer<'de>>(from: D) -> Result<Value, D::Error> {
    let model = Value::Object(Map::deserialize(from)?);
    Option::<Vec<de::IgnoredAny>>::deserialize(&model["panels"]).map_err(de::Error::custom)?;
    Ok(model)
}

impl Grafana {
    pub(crate) async fn search(&self, query: &str, tags: &[String]) -> Result<Found> {
        let mut parameters: Vec<_> = tags.iter().map(|tag| ("tag", tag.trim())).collect();
        parameters.extend((!query.is_empty()).then_some(("query", query)));
        let mut found = self.hits(&parameters).await?;
        if found.hits.is_empty() && !parameters.is_empty() {
            found = Found { is_loose: true, ..self.hits(&[]).await? };
            found.hits.retain(|hit| hit.resembles(query, tags));
        }
        found.hits.sort_by_cached_key(|hit| !hit.is_titled(query));
        Ok(found)
    }

    async fn hits(&self, parameters: &[(&str, &str)]) -> Result<Found> {
        let all = self.get::<Vec<Hit>>(&["api", "search"], parameters).await?;
        let hits = all.iter().filter(|hit| hit.kind == "dash-db").cloned().collect();
        Ok(Found { hits, is_loose: false, is_cut_off: all.len() >= MOST_HITS })
    }

    /// By uid, or else by title.
    pub(crate) async fn dashboard(&self, name: &str) -> Result<Dashboard> {
        if name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
            match self.dashboard_by_uid(name).await {
                Err(error) if error.status() == Some(404) => {}
                found => return found,
            }
        }
        let Found { mut hits, is_loose, .. } = self.search(name, &[]).await?;
        let has_title = hits.iter().any(|hit| hit.is_titled(name));
        hits.retain(|hit| !has_title || hit.is_titled(name));
        if let Some(hit) = only(hits.iter()).filter(|_| has_title || !is_loose) {
            return self.dashboard_by_uid(&hit.uid).await;
        }
        let (name, candidates) = (text::truncate(name, 80), some_of(hits.iter().map(Hit::describe)));
        Err(Error::caller(if hits.is_empty() {
            format!("Grafana shows no dashboard with the uid or title \"{name}\". search_dashboards lists them.")
        } else {
            format!("\"{name}\" does not name one dashboard. Give the `uid` of one of these: {candidates}.")
        }))
    }

    async fn dashboard_by_uid(&self, uid: &str) -> Result<Dashboard> {
        match self.get::<Classic>(&["api", "dashboards", "uid", uid], &[]).await {
            // Converted to the classic form, it would lose its tabs.
            Ok(stored) if stored.meta["apiVersion"].as_str().is_some_and(|version| version.starts_with("v2")) => {
                Ok(self.dashboard_in_v2(uid).await.unwrap_or_else(|| classic::dashboard(uid, &stored.dashboard)))
            }
            Ok(stored) => Ok(classic::dashboard(uid, &stored.dashboard)),
            // Releases differ in the status with which the old path turns down a v2 dashboard.
            Err(error) if error.status().is_some_and(|status| status >= 400 && status != 401) => {
                self.dashboard_in_v2(uid).await.ok_or(error)
            }
            Err(error) => Err(error),
        }
    }

    async fn dashboard_in_v2(&self, uid: &str) -> Option<Dashboard> {
        let settings = self.frontend_settings().await.ok();
        let namespace = settings.as_ref().and_then(|settings| settings.namespace.as_deref()).unwrap_or("default");
        for version in V2_VERSIONS {
            let path = ["apis", "dashboard.grafana.app", version, "namespaces", namespace, "dashboards", uid];
            if let Ok(resource) = self.get::<Resource>(&path, &[]).await {
                return Some(v2::dashboard(uid, &resource.spec));
            }
        }
        None
    }

    /// Gives the index of each panel whose library panel could not be read, with the reason.
    pub(crate) async fn fill_library_panels(&self, panels: &mut [Panel]) -> Vec<(usize, Error)> {
        let wanted: Vec<_> =
            panels.iter().enumerate().filter_map(|(index, panel)| Some((index, panel.library.clone()?))).collect();
        let fetches = stream::iter(wanted).map(|(index, uid)| async move {
            (index, self.get::<LibraryElement>(&["api", "library-elements", &uid], &[]).await)
        });
        let mut failures = Vec::new();
        for (index, element) in fetches.buffered(FETCHES_AT_ONCE).collect::<Vec<_>>().await {
            match element {
                Ok(element) => panels[index].fill_from(classic::panel(&element.result["model"])),
                Err(error) => failures.push((index, error)),
            }
        }
        failures
    }
}
