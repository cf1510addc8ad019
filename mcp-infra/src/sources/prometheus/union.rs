//! Several named queries in few requests.

use std::sync::Arc;

use futures_util::future::try_join_all;
use mcp_common::Result;

use super::client::{Fetched, Prometheus};
use crate::model::metrics::evaluation::Evaluation;
use crate::model::metrics::series::{QueryResult, Series};

/// VictoriaMetrics takes a query of 16 kB.
const LONGEST_UNION: usize = 15_000;
/// The label that says which query a series is from.
pub(crate) const PART: &str = "mcp_part";

/// The series of several named queries.
pub(crate) struct Parts(Vec<Arc<Fetched<QueryResult>>>);

impl Parts {
    /// As few requests as the queries' length and `most_in_one` allow. A store runs the parts of one request in turn.
    pub(crate) async fn ask(
        prometheus: &Prometheus,
        queries: &[(impl AsRef<str>, String)],
        most_in_one: usize,
        when: Evaluation,
    ) -> Result<Self> {
        let mut unions: Vec<(String, usize)> = Vec::new();
        for (name, query) in queries {
            let part = format!("label_replace({query}, '{PART}', '{}', '', '')", name.as_ref());
            match unions.last_mut() {
                Some((union, parts)) if *parts < most_in_one && union.len() + part.len() < LONGEST_UNION => {
                    union.extend([" or ", &part]);
                    *parts += 1;
                }
                _ => unions.push((part, 1)),
            }
        }
        try_join_all(unions.iter().map(|(union, _)| prometheus.query(union, when))).await.map(Self)
    }

    /// Each series, with the name of its query.
    pub(crate) fn all(&self) -> impl Iterator<Item = (&str, &Series)> {
        self.0.iter().flat_map(|reply| reply.data.series()).map(|series| (series.label(PART), series))
    }

    pub(crate) fn named(&self, name: &str) -> impl Iterator<Item = &Series> {
        self.all().filter(move |(part, _)| *part == name).map(|(_, series)| series)
    }

    pub(crate) fn require_complete(&self) -> Result<()> {
        self.0.iter().try_for_each(|reply| reply.require_complete())
    }
}
