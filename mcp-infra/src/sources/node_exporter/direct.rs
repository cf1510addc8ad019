//! Reads one node_exporter itself, with no Prometheus.

use std::sync::Arc;

use mcp_common::{Connector, Error, FailureCause, Instance, Reply, Request, Result, Service, call};
use tokio::time::Instant;
use url::Url;

use super::scraped::Scrape;
use crate::model::host::snapshot::Snapshot;
use crate::model::identity::Marks;
use crate::sources::machine::SAMPLE;

static SERVICE: Service = Service::new("node_exporter", "machines");
const USUAL_PORT: u16 = 9100;

#[derive(Clone)]
pub(crate) struct Exporter {
    connector: Connector,
    host: String,
    url: Url,
}

/// The address of its metrics, from "http://router:9100", "router" or the like.
pub(crate) fn parse_url(typed: &str) -> Option<Url> {
    let typed = typed.trim();
    let mut url = Url::parse(&if typed.contains("://") { typed.to_owned() } else { format!("http://{typed}") }).ok()?;
    if !typed.contains(':') {
        url.set_port(Some(USUAL_PORT)).ok()?;
    }
    if !url.path().trim_end_matches('/').ends_with("/metrics") {
        url.path_segments_mut().ok()?.pop_if_empty().push("metrics");
    }
    matches!(url.scheme(), "http" | "https").then_some(url)
}

impl Exporter {
    pub(crate) fn new(connector: Connector, host: String, url: Url) -> Self {
        Self { connector, host, url }
    }

    pub(crate) fn name(&self) -> String {
        format!("node_exporter on {}", self.host)
    }

    pub(crate) async fn snapshot(&self) -> Result<(Snapshot, Marks)> {
        let instance = Instance::at_url(self.name(), self.url.clone());
        let upstream = self.connector.connect(&SERVICE, instance)?;
        let scrape = || upstream.fetch(Request::get([""; 0]).accept("text/plain"), parse);
        let earlier: Arc<Scrape> = scrape().await.map_err(explain)?;
        let between = Instant::now();
        tokio::time::sleep(SAMPLE).await;
        let later = scrape().await.map_err(explain)?;
        let seconds = between.elapsed().as_secs_f64();
        let mut host = later.snapshot(&earlier, seconds, &self.host, call::now());
        host.caveats.push(format!(
            "From its node_exporter, which reports no processes. Rates are from a {seconds:.1} s sample, too short for pressure."
        ));
        Ok((host, later.marks()))
    }
}

fn parse(reply: &Reply) -> Result<Scrape> {
    Scrape::parse(reply.text()?).ok_or_else(|| reply.error("sent none of node_exporter's metrics."))
}

/// An upstream's own advice names keys such as `url` and `ca_file`, which `[machines]` does not have.
fn explain(error: Error) -> Error {
    let Error::Service(mut failure) = error else { return error };
    failure.advice = Some(
        match failure.cause {
            FailureCause::Denied if failure.status.is_some() => {
                "A login goes in its address: https://user:password@host:9100."
            }
            FailureCause::Tls => "Its certificate must be one that this system trusts.",
            _ => "Is it running at the address in `node_exporters` of [machines]?",
        }
        .to_owned(),
    );
    Error::Service(failure)
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_address_is_completed_as_its_writer_meant() {
        let cases = [
            ("router", Some("http://router:9100/metrics")),
            ("router:81/", Some("http://router:81/metrics")),
            ("https://example.org/nas/metrics", Some("https://example.org/nas/metrics")),
            ("ssh://nas", None),
        ];
        for (typed, url) in cases {
            assert_eq!(super::parse_url(typed).as_ref().map(url::Url::as_str), url);
        }
    }
}
