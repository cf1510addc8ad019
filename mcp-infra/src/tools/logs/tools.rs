//! `get_logs`.

use std::time::Duration;

use futures_util::future::try_join_all;
use mcp_common::{Answer, Error, Json, Paging, Result, Source, call, text};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

use super::LogTools;
use super::answer::{Logs, Report, Unread};
use super::load::{self, Period};
use crate::model::logs::digest::{Digest, Wanted};
use crate::model::time::Window;
use crate::sources::docker::container::{Container, find_each, of_project};
use crate::sources::engines::Inventory;
use crate::sources::systemd::client::Systemd;
use crate::tools::kubernetes::find::find;
use crate::tools::kubernetes::inventory::{self, Item};
use crate::tools::kubernetes::load::Readings;

const USUAL_PERIOD: Duration = Duration::from_hours(1);

#[derive(Deserialize, JsonSchema)]
struct GetLogs {
    /// A Docker container's name or id; "a,b" for several.
    container: Option<String>,
    /// A Compose project.
    project: Option<String>,
    /// A systemd unit, such as nginx.
    unit: Option<String>,
    /// A Kubernetes workload or pod: all its containers, and the run before a crash.
    workload: Option<String>,
    /// Of the workload.
    namespace: Option<String>,
    /// Of the workload.
    context: Option<String>,
    /// A Loki query, such as {app="api"}.
    logql: Option<String>,
    /// A configured machine. Default: any for containers, this one for `unit`.
    host: Option<String>,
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

/// What keeps its own log, and so can be asked for its last lines.
enum Writer<'a> {
    Containers(Inventory, Vec<Container>),
    Unit(Systemd, &'a str),
    Workload(Box<Item<'a>>),
}

impl Writer<'_> {
    async fn read(&self, period: Period, digest: &mut Digest) -> Result<Unread> {
        match self {
            Self::Containers(inventory, containers) => load::containers(inventory, containers, period, digest).await,
            Self::Unit(systemd, name) => load::unit(systemd, name, period, digest).await,
            Self::Workload(item) => load::kubernetes::workload(item, period, digest).await,
        }
    }

    fn sole_source(&self, is_raw: bool) -> String {
        match self {
            Self::Containers(_, containers) if containers.len() == 1 => containers[0].name().to_owned(),
            Self::Containers(..) => String::new(),
            Self::Unit(_, name) => (*name).to_owned(),
            Self::Workload(item) => load::kubernetes::sole_source(item, is_raw),
        }
    }
}

#[tool_router(vis = "pub(super)")]
impl LogTools {
    /// Reads logs of one of container, project, unit, workload or logql; with none, of every container that ran then. Similar lines are
    /// folded into patterns with a count, an example and their commonest values (hosts, addresses, users), errors and
    /// rare ones first. Example: container=api since=15m.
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
        let GetLogs { container, project, unit, workload, namespace, context, logql, since, until, .. } = arguments;
        let sources = [
            ("`container`", container),
            ("`project`", project),
            ("`unit`", unit),
            ("`workload`", workload),
            ("`logql`", logql),
        ];
        let given: Vec<_> = sources.iter().filter(|(_, value)| value.is_some()).map(|(name, _)| name).collect();
        if given.len() > 1 {
            return Err(Error::caller(format!("Give only one of {}.", text::list(given))));
        }
        if workload.is_none() && (namespace.is_some() || context.is_some()) {
            return Err(Error::caller("`namespace` and `context` need a `workload`. list_workloads has their names."));
        }
        if workload.is_some() && arguments.host.is_some() {
            return Err(Error::caller("`host` does not narrow `workload`. Give `context` to choose a cluster."));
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
        let readings;
        let (writer, name) = match workload {
            Some(typed) => {
                readings = Readings::of(&self.kubernetes, context.as_deref(), namespace.as_deref()).await?;
                workload_writer(&readings, typed)?
            }
            None => self.writer(arguments, window).await?,
        };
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

    /// With the words for it in a summary.
    async fn writer<'a>(&self, arguments: &'a GetLogs, window: Window) -> Result<(Writer<'a>, String)> {
        if let Some(unit) = arguments.unit.as_deref().map(str::trim) {
            let systemd = self.systemd_of(arguments)?;
            systemd.require_enabled()?;
            let place = systemd.ssh.as_ref().map(|ssh| format!(" on {}", ssh.name())).unwrap_or_default();
            return Ok((Writer::Unit(systemd, unit), format!("unit {unit}{place}")));
        }
        let inventory = self.engines.inventory(arguments.host.as_deref()).await?;
        let (name, containers) = if let Some(names) = &arguments.container {
            let containers = find_each(&inventory.containers, names).map_err(|error| inventory.with_gaps(error))?;
            inventory.gaps().into_iter().for_each(call::note);
            let noun = if containers.len() == 1 { "container" } else { "containers" };
            (format!("{noun} {}", text::list(containers.iter().map(Container::label))), containers)
        } else {
            let (kind, containers) = if let Some(project) = &arguments.project {
                let containers =
                    of_project(&inventory.containers, project).map_err(|error| inventory.with_gaps(error))?;
                (format!("project {project}"), containers)
            } else {
                let active: Vec<_> = inventory.by_engine().map(|(engine, own)| engine.active_in(own, window)).collect();
                ("everything that ran".to_owned(), try_join_all(active).await?.concat())
            };
            let which = match containers.as_slice() {
                [only] => format!("container {}", only.label()),
                all => text::count(all.len(), "container"),
            };
            (format!("{kind} ({which})"), containers)
        };
        // A container that is named and found is whole, whatever other engines hold.
        let failures = if arguments.container.is_some() { Vec::new() } else { inventory.failures };
        let inventory = Inventory { failures, ..inventory };
        Ok((Writer::Containers(inventory, containers), name))
    }

    fn systemd_of(&self, arguments: &GetLogs) -> Result<Systemd> {
        let ssh = self.estate.ssh_to(arguments.host.as_deref(), "journal")?;
        Ok(ssh.map_or_else(|| self.systemd.clone(), |ssh| Systemd::over(ssh.clone())))
    }
}

fn workload_writer<'a>(readings: &'a Readings, typed: &str) -> Result<(Writer<'a>, String)> {
    let item = find(readings.all.iter().flat_map(inventory::items).collect(), typed, readings)?;
    if !item.is_workload() {
        return Err(Error::caller(format!(
            "{} has no log. Name a workload or a pod.",
            text::capitalised(&item.subject())
        )));
    }
    readings.gaps.iter().cloned().for_each(call::note);
    let name = format!("{} ({})", item.subject(), text::count(item.pods.len(), "pod"));
    Ok((Writer::Workload(Box::new(item)), name))
}
