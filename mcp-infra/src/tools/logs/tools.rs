//! `get_logs`.

use std::time::Duration;

use mcp_common::{Answer, Error, Json, Paging, Result, Source, Tool, call, text, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;

use super::LogTools;
use super::answer::{Logs, Report};
use super::load::{self, Period};
use crate::model::logs::digest::{Digest, Wanted};
use crate::model::time::Window;

const USUAL_PERIOD: Duration = Duration::from_hours(1);

#[derive(Deserialize, JsonSchema)]
pub(super) struct GetLogs {
    /// A Docker container's name or id; "a,b" for several.
    pub container: Option<String>,
    /// A Compose project.
    pub project: Option<String>,
    /// A systemd unit, such as nginx.
    pub unit: Option<String>,
    /// A Kubernetes workload or pod: all its containers, and the run before a crash.
    pub workload: Option<String>,
    /// Alone, all its pods.
    pub namespace: Option<String>,
    /// One of the configured Kubernetes contexts.
    pub context: Option<String>,
    /// A Loki query, such as {app="api"}.
    logql: Option<String>,
    /// A configured machine. Default: any for containers, this one for `unit`.
    pub host: Option<String>,
    /// 15m, now-2d or RFC 3339. Default: an hour before `until`.
    since: Option<String>,
    /// Default: now.
    until: Option<String>,
    /// Only lines with this text, in any case.
    contains: Option<String>,
    /// Only errors, HTTP 5xx included.
    errors_only: Option<bool>,
    /// Lines and whole stack traces, newest first, in place of patterns.
    raw: Option<bool>,
    #[serde(flatten)]
    paging: Paging,
}

impl GetLogs {
    pub(super) fn names_kubernetes(&self) -> bool {
        self.workload.is_some() || self.namespace.is_some() || self.context.is_some()
    }

    /// The kinds of source that are given.
    fn sources(&self) -> Vec<&'static str> {
        let kinds = [
            ("`container`", self.container.is_some()),
            ("`project`", self.project.is_some()),
            ("`unit`", self.unit.is_some()),
            (if self.workload.is_some() { "`workload`" } else { "`namespace` or `context`" }, self.names_kubernetes()),
            ("`logql`", self.logql.is_some()),
        ];
        kinds.into_iter().filter(|(_, is_given)| *is_given).map(|(name, _)| name).collect()
    }

    pub(super) fn names_nothing(&self) -> bool {
        self.sources().is_empty()
    }
}

impl LogTools {
    pub(super) fn tools() -> Vec<Tool<Self>> {
        tools![get_logs]
    }

    /// Reads logs of one of container, project, unit, workload, namespace or logql; with none, of every container and
    /// pod. Similar lines are folded into patterns with a count, an example and their commonest values (hosts,
    /// addresses, users), errors and rare ones first. Example: container=api since=15m.
    #[tool]
    async fn get_logs(&self, Parameters(arguments): Parameters<GetLogs>) -> Result<Json<Logs>> {
        let Report { summary, logs, notes } = self.report(&arguments).await?;
        let is_metric = !logs.series.is_empty();
        let mut answer = Answer::new(summary, logs).notes(notes);
        if arguments.unit.is_some() {
            answer = answer.source(Source::new(format!("The journal of {}", self.systemd_of(&arguments)?.host())));
        }
        if is_metric {
            answer.paged(&arguments.paging, |logs| &mut logs.series)
        } else if arguments.raw == Some(true) {
            answer.paged(&arguments.paging, |logs| &mut logs.lines)
        } else {
            answer.paged(&arguments.paging, |logs| &mut logs.patterns)
        }
    }
}

impl LogTools {
    async fn report(&self, arguments: &GetLogs) -> Result<Report> {
        let (GetLogs { logql, since, until, .. }, given) = (arguments, arguments.sources());
        if given.len() > 1 {
            return Err(Error::caller(format!("Give only one of {}.", text::list(given))));
        }
        if arguments.names_kubernetes() && arguments.host.is_some() {
            return Err(Error::caller("`host` does not narrow a cluster's logs. Give `namespace` or `workload`."));
        }
        let window = Window::parse(
            ("since", since.as_deref()),
            ("until", until.as_deref()),
            USUAL_PERIOD,
            &call::local(call::now()),
        )?;
        let shown = format!("the {} to {:.0}", mcp_common::duration::describe(window.length()), window.end);
        let mut digest = Digest::new(Wanted {
            contains: arguments.contains.clone(),
            errors_only: arguments.errors_only.unwrap_or_default(),
            raw: arguments.raw.unwrap_or_default(),
        });

        if let Some(query) = logql {
            if arguments.host.is_some() {
                return Err(Error::caller("`host` does not narrow `logql`. Put the machine in the query's labels."));
            }
            let subject = format!("Loki in {shown}");
            return Ok(match load::logql(&self.loki, query, window, &mut digest).await? {
                (unread, Some(series)) => Report::of_series(series, unread, &subject),
                (unread, None) => Report::of_lines(digest.finish(), unread, &subject, "Loki"),
            });
        }
        let clusters = self.clusters(arguments).await;
        let writer = self.writers(arguments, clusters.as_ref(), window).await?;
        let name = writer.name();
        let period = if window.end < call::now() { Period::Past(window) } else { Period::Recent(window) };
        let mut unread = writer.read(period, &mut digest).await?;
        let mut subject = format!("{name} in {shown}");
        // For a container or unit that stopped before the default period, the end of its log is what is wanted.
        if digest.lines_read == 0 && unread.gaps.is_empty() && !given.is_empty() && since.is_none() && until.is_none() {
            unread = writer.read(Period::Tail, &mut digest).await?;
            subject = match digest.lines_read {
                0 => format!("{name} at any time"),
                _ => format!("the end of the log of {name}, which was silent in {shown}"),
            };
        }
        let sole_source = writer.sole_source(digest.wanted.raw);
        Ok(Report::of_lines(digest.finish(), unread, &subject, &sole_source))
    }
}
