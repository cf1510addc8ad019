//! `search_dashboards` and `read_dashboard`.

use std::collections::BTreeMap;

use mcp_common::duration::whole_second;
use mcp_common::{Answer, Error, Json, Paging, Result, Source, Table, Tool, call, text, tools};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::tool;
use schemars::JsonSchema;
use serde::Deserialize;
use url::form_urlencoded;

use super::GrafanaTools;
use super::answer::{DashboardRow, Dashboards, PanelRow, Reading, VariableRow, WrittenRow};
use super::panel::summary;
use crate::sources::grafana::catalogue::{Found, MOST_HITS};
use crate::sources::grafana::dashboard::{Dashboard, Panel};

#[derive(Deserialize, JsonSchema)]
struct SearchDashboards {
    /// Words of the title. Default: all.
    query: Option<String>,
    /// Tags that it must have.
    #[serde(default)]
    tag: Vec<String>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Deserialize, JsonSchema)]
struct ReadDashboard {
    /// The dashboard's uid or title.
    uid: String,
    /// Id or title of the panel to run.
    panel: Option<String>,
    /// Only show the queries behind `panel`, without running them.
    #[serde(default)]
    as_written: bool,
    /// Values by name; "a,b" for several, or "All". Default: as Grafana chooses.
    #[serde(default)]
    variables: BTreeMap<String, String>,
    /// RFC 3339, or 1h (ago). Default: the dashboard's period.
    since: Option<String>,
    /// Default now.
    until: Option<String>,
    /// Add a PNG of `panel`.
    #[serde(default)]
    chart: bool,
    #[serde(flatten)]
    paging: Paging,
}

impl GrafanaTools {
    pub(super) fn tools() -> Vec<Tool<Self>> {
        tools![read_dashboard, search_dashboards]
    }

    /// Finds Grafana dashboards, with their uid and link. Example: query="node exporter".
    #[tool]
    async fn search_dashboards(&self, Parameters(arguments): Parameters<SearchDashboards>) -> Result<Json<Dashboards>> {
        let (query, tags) = (arguments.query.as_deref().unwrap_or_default().trim(), &arguments.tag);
        let Found { hits, is_loose, is_cut_off } = self.clients.grafana.search(query, tags).await?;
        let matching = if query.is_empty() { String::new() } else { format!(" for \"{}\"", text::truncate(query, 80)) };
        let tagged = if tags.is_empty() { String::new() } else { format!(" tagged {}", text::list(tags)) };
        let summary = match hits.as_slice() {
            [] => format!("Grafana shows no dashboard{matching}{tagged}. Panels and their queries are not searched."),
            [hit] => format!("1 dashboard{matching}{tagged}: {}.", hit.describe()),
            [first, ..] => format!("{} dashboards{matching}{tagged}; the first is {}.", hits.len(), first.describe()),
        };
        let notes = [
            (is_loose && !hits.is_empty())
                .then(|| "Nothing matches exactly; these are alike in title, folder, tags or description.".to_owned()),
            is_cut_off.then(|| format!("Only Grafana's first {MOST_HITS} results were read. Narrow `query` or `tag`.")),
        ];
        let mut dashboards = Table::default();
        for hit in hits {
            let (link, tags) =
                (self.link(&hit.uid)?, hit.tags.filter(|tags| !tags.is_empty()).map(|tags| tags.join(", ")));
            dashboards.push(DashboardRow { uid: hit.uid, title: hit.title, folder: hit.folder_title, tags, link });
        }
        Answer::new(summary, Dashboards { dashboards })
            .notes(notes.into_iter().flatten())
            .paged(&arguments.paging, |found| &mut found.dashboards)
    }

    /// Lists a Grafana dashboard's panels and variables. With `panel`, runs its queries with the variables filled in,
    /// summarised, with a link. Example: uid="Node Exporter Full", panel="CPU Basic", variables={"nodename":"web1"}.
    #[tool]
    async fn read_dashboard(&self, Parameters(arguments): Parameters<ReadDashboard>) -> Result<Json<Reading>> {
        let name = arguments.uid.trim();
        if name.contains("://") {
            return Err(Error::caller(
                "`uid` is not a link. Give the part after /d/, up to the next slash, or the title.",
            ));
        }
        let grafana = &self.clients.grafana;
        let mut dashboard = grafana.dashboard(name).await?;
        let unread = grafana.fill_library_panels(&mut dashboard.panels).await;
        let Some(panel) = &arguments.panel else {
            let unread = unread
                .first()
                .map(|(_, error)| format!("{} could not be read. {error}", text::count(unread.len(), "library panel")));
            return self.list_panels(dashboard, &arguments, unread);
        };
        let index = dashboard.find_panel(panel)?;
        match unread.into_iter().find(|(failed, _)| *failed == index) {
            Some((_, error)) if error.status() == Some(404) => {
                Err(Error::service("Grafana", "no longer has the library panel that this panel refers to."))
            }
            Some((_, error)) => Err(error),
            None if arguments.as_written => self.quote_panel(&dashboard, &dashboard.panels[index], &arguments.paging),
            None => self.run_panel(&dashboard, &dashboard.panels[index], &arguments).await,
        }
    }
}

impl GrafanaTools {
    fn link(&self, uid: &str) -> Result<String> {
        Ok(format!(
            "{}/d/{}",
            self.clients.grafana.base_url()?,
            form_urlencoded::byte_serialize(uid.as_bytes()).collect::<String>()
        ))
    }

    fn list_panels(
        &self,
        dashboard: Dashboard,
        arguments: &ReadDashboard,
        unread: Option<String>,
    ) -> Result<Answer<Reading>> {
        let Dashboard { uid, title, panels, variables, .. } = dashboard;
        let queries: usize = panels.iter().map(|panel| panel.queries.len()).sum();
        let summary = format!(
            "\"{title}\" has {}, with {queries} {} and {}. Give `panel` to run one.",
            text::count(panels.len(), "panel"),
            if queries == 1 { "query" } else { "queries" },
            text::count(variables.len(), "variable")
        );
        let has_unused = !arguments.variables.is_empty() || arguments.since.is_some() || arguments.until.is_some();
        let has_unused = has_unused || arguments.as_written;
        let unused =
            has_unused.then(|| "`as_written`, `variables`, `since` and `until` count only with `panel`.".to_owned());
        let no_chart = arguments.chart.then(|| "No chart: give `panel` to draw one.".to_owned());
        let source = Source::new("Grafana").link(self.link(&uid)?);
        let reading = Reading {
            uid,
            panel_count: Some(panels.len()),
            variables: variables.iter().map(|variable| VariableRow::new(&variable.name, &variable.saved)).collect(),
            panels: panels
                .into_iter()
                .map(|Panel { id, title, kind, row, .. }| PanelRow { id, title, kind, row })
                .collect(),
            ..Reading::default()
        };
        let answer =
            Answer::new(summary, reading).notes(unread.into_iter().chain(unused).chain(no_chart)).source(source);
        answer.paged_whole(&arguments.paging, |reading| &mut reading.panels)
    }

    fn quote_panel(&self, dashboard: &Dashboard, panel: &Panel, paging: &Paging) -> Result<Answer<Reading>> {
        let rows = panel.queries.iter().filter(|query| !query.text.is_empty()).map(|query| WrittenRow {
            name: query.legend.as_ref().unwrap_or(&query.name).clone(),
            query: query.text.trim().to_owned(),
            hidden: query.is_hidden,
        });
        let reading = Reading { uid: dashboard.uid.clone(), written: rows.collect(), ..Reading::default() };
        let has = match reading.written.len() {
            0 => "no query written as text".to_owned(),
            1 => "1 query, shown as saved and not run".to_owned(),
            count => format!("{count} queries, shown as saved and not run"),
        };
        Answer::new(format!("\"{}\" in \"{}\" has {has}.", panel.title, dashboard.title), reading)
            .source(Source::new("Grafana").link(self.link(&dashboard.uid)?))
            .paged_whole(paging, |reading| &mut reading.written)
    }

    async fn run_panel(
        &self,
        dashboard: &Dashboard,
        panel: &Panel,
        arguments: &ReadDashboard,
    ) -> Result<Answer<Reading>> {
        let now = whole_second(call::now());
        let (window, period_note) =
            dashboard.period(panel, (arguments.since.as_deref(), arguments.until.as_deref()), now)?;
        let wants_chart = arguments.chart && arguments.paging.offset() == 0;
        let report = summary::run(&self.clients, dashboard, panel, &arguments.variables, window, wants_chart).await?;

        let mut view = vec![
            ("from".to_owned(), window.start.as_millisecond().to_string()),
            ("to".to_owned(), window.end.as_millisecond().to_string()),
        ];
        view.extend(panel.id.map(|id| ("viewPanel".to_owned(), id.to_string())));
        view.extend(
            report
                .selected
                .iter()
                .flat_map(|(name, values)| values.iter().map(move |value| (format!("var-{name}"), value.clone()))),
        );
        let link = format!(
            "{}?{}",
            self.link(&dashboard.uid)?,
            form_urlencoded::Serializer::new(String::new()).extend_pairs(view).finish()
        );

        let lone =
            report.queries.first().filter(|_| report.queries.len() == 1).map(|lone| lone.figures.series.is_empty());
        let reading = Reading {
            uid: dashboard.uid.clone(),
            variables: report.selected.iter().map(|(name, values)| VariableRow::new(name, values)).collect(),
            data_sources: report.data_sources.into_iter().collect(),
            queries: report.queries,
            ..Reading::default()
        };
        let answer = Answer::new(report.summary, reading)
            .notes(period_note.into_iter().chain(report.notes))
            .source(Source::new("Grafana").link(link))
            .with_chart(report.chart)
            .await;
        match lone {
            Some(true) => answer.paged(&arguments.paging, |reading| &mut reading.queries[0].figures.values),
            Some(false) => answer.paged(&arguments.paging, |reading| &mut reading.queries[0].figures.series),
            None => answer.paged_whole(&arguments.paging, |reading| &mut reading.queries),
        }
    }
}
