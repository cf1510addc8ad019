//! What `/metrics` shows. Nothing is counted until [`start`], so stdio pays one atomic load for each event.
//!
//! No label takes a value from a caller: only tools that exist, and names fixed in the code.

use std::sync::OnceLock;
use std::time::Duration;

use axum::response::{IntoResponse, Response};
use hyper::StatusCode;
use hyper::header::CONTENT_TYPE;
use prometheus_client::encoding::prometheus_text;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use crate::error::ErrorKind;

const BUCKET_SECONDS: [f64; 12] = [0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 20.0, 45.0];

static METRICS: OnceLock<Metrics> = OnceLock::new();

type Labels<const N: usize> = [(&'static str, String); N];

struct Metrics {
    registry: Registry,
    calls: Family<Labels<1>, Counter>,
    errors: Family<Labels<2>, Counter>,
    durations: Family<Labels<1>, Histogram>,
    upstream_requests: Family<Labels<2>, Counter>,
    cache_hits: Family<Labels<2>, Counter>,
}

impl Metrics {
    fn new() -> Self {
        let mut metrics = Self {
            registry: Registry::with_prefix("mcp"),
            calls: Family::default(),
            errors: Family::default(),
            durations: Family::new_with_constructor(|| Histogram::new(BUCKET_SECONDS)),
            upstream_requests: Family::default(),
            cache_hits: Family::default(),
        };
        let Self { registry, calls, errors, durations, upstream_requests, cache_hits } = &mut metrics;
        registry.register("tool_calls", "Tool calls that have ended", calls.clone());
        registry.register("tool_errors", "Tool calls that ended in an error, by who can fix it", errors.clone());
        registry.register("tool_call_duration_seconds", "How long tool calls took", durations.clone());
        registry.register("upstream_requests", "Requests to outside services, retries too", upstream_requests.clone());
        registry.register("cache_hits", "Replies of outside services that came from a cache", cache_hits.clone());
        metrics
    }
}

/// Each tool's series start at zero, so that `increase` sees its first call.
pub(crate) fn start<'a>(tools: impl Iterator<Item = &'a str>) {
    let metrics = METRICS.get_or_init(Metrics::new);
    for tool in tools {
        let labels = [("tool", tool.to_owned())];
        drop(metrics.calls.get_or_create(&labels));
        drop(metrics.durations.get_or_create(&labels));
        for kind in ErrorKind::ALL.map(ErrorKind::label) {
            drop(metrics.errors.get_or_create(&[("tool", tool.to_owned()), ("kind", kind.to_owned())]));
        }
    }
}

pub(crate) fn count_call(tool: &str, error: Option<ErrorKind>, duration: Duration) {
    let Some(metrics) = METRICS.get() else { return };
    let labels = [("tool", tool.to_owned())];
    metrics.calls.get_or_create(&labels).inc();
    metrics.durations.get_or_create(&labels).observe(duration.as_secs_f64());
    if let Some(kind) = error.map(ErrorKind::label) {
        metrics.errors.get_or_create(&[("tool", tool.to_owned()), ("kind", kind.to_owned())]).inc();
    }
}

/// One try at a service. It is counted when dropped, so a try that times out or is cancelled counts too.
pub(crate) struct UpstreamRequest {
    pub(crate) service: &'static str,
    pub(crate) status: Option<StatusCode>,
}

impl Drop for UpstreamRequest {
    fn drop(&mut self) {
        let Some(metrics) = METRICS.get() else { return };
        let status = self.status.map_or_else(|| "none".to_owned(), |status| format!("{}xx", status.as_u16() / 100));
        metrics.upstream_requests.get_or_create(&[("service", self.service.to_owned()), ("status", status)]).inc();
    }
}

pub(crate) fn count_cache_hit(service: &'static str, cache: &'static str) {
    let Some(metrics) = METRICS.get() else { return };
    metrics.cache_hits.get_or_create(&[("service", service.to_owned()), ("cache", cache.to_owned())]).inc();
}

pub(crate) fn page() -> Response {
    let mut text = String::new();
    match METRICS.get().map(|metrics| prometheus_text::encode(&mut text, &metrics.registry)) {
        Some(Ok(())) => ([(CONTENT_TYPE, prometheus_text::CONTENT_TYPE)], text).into_response(),
        _ => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}
