//! Requests to INE's Tempus API, which reports most errors with HTTP 200.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use jiff::civil::Date;
use mcp_common::{Check, Error, Reply, Request, Result, Service, Setup, Upstream, call};
use serde::de::DeserializeOwned;

use super::catalogue::CATALOGUE;
use super::series::Series;
use super::wire::{Entry, WirePoint, WireSeries};
use crate::model::periods::{Month, Range};

pub(crate) const NAME: &str = "Instituto Nacional de Estadística";

static SERVICE: Service = Service {
    default_url: Some("https://servicios.ine.es"),
    default_rate_limit: &["5/s"],
    link: Some("https://www.ine.es"),
    ..Service::new(NAME, "ine")
};

const DATA_LIFETIME: Duration = Duration::from_hours(1);
const LIST_LIFETIME: Duration = Duration::from_hours(7 * 24);
const STILL_BUILDING: u16 = 202;
const BUILD_WAIT: Duration = Duration::from_secs(2);
const BUILD_TRIES: usize = 4;
/// An error that INE sends in place of data is shorter than this.
const LONGEST_ERROR: usize = 300;

#[derive(Clone)]
pub(crate) struct Ine(Upstream);

impl Ine {
    pub(crate) fn new(setup: &Setup) -> Result<Self> {
        Ok(Self(setup.upstream(&SERVICE)?))
    }

    pub(crate) async fn check(self) -> Result<Check> {
        let series = self.series(&CATALOGUE.load()?.cpi_index, Range::default()).await?;
        let latest = series.latest().ok_or_else(|| Error::service(NAME, "sent no value of the CPI."))?;
        Ok(Check::Working(format!("the CPI is published up to {}", latest.label)))
    }

    /// The reply covers `range`, and may hold earlier periods too.
    pub(crate) async fn series(&self, code: &str, range: Range) -> Result<Arc<Series>> {
        let request = data_request("DATOS_SERIE", code, range, 13).query("tip", "A");
        let what = format!("series {code}");
        let parse = move |reply: &Reply| {
            let series = Series::from(read::<WireSeries>(reply, &what)?);
            require_in_points(reply, [&series], &["Fecha", "Valor"]).map(|()| series)
        };
        self.0.fetch(request, parse).await
    }

    /// `selection` holds INE's own filters, as `variable:value`.
    pub(crate) async fn table(&self, id: u32, selection: &[String], range: Range) -> Result<Arc<Vec<Series>>> {
        self.table_unless_too_large(id, selection, range).await?.ok_or_else(|| table_too_large(id))
    }

    /// `None` if INE refuses to send so many series at once.
    pub(crate) async fn table_unless_too_large(
        &self,
        id: u32,
        selection: &[String],
        range: Range,
    ) -> Result<Option<Arc<Vec<Series>>>> {
        let mut tries = 1;
        loop {
            // One period is not enough: it is empty while only a flash estimate is out.
            let request = data_request("DATOS_TABLA", id, range, 2).query("tip", "AM");
            let request = selection.iter().fold(request, |request, pair| request.query("tv", pair));
            let parse = move |reply: &Reply| {
                if reply.status() != STILL_BUILDING && exceeds_volume_limit(reply.text()?) {
                    reply.cache_for(Duration::ZERO);
                    return Ok(None);
                }
                let table: Vec<WireSeries> = read(reply, &format!("table {id}"))?;
                let table: Vec<_> = table.into_iter().map(Series::from).collect();
                // Older tables name their periods, and have no `Fecha`.
                require_in_points(reply, &table, &["Valor"]).map(|()| Some(Arc::new(table)))
            };
            match self.0.fetch(request, parse).await {
                Err(error)
                    if error.status() == Some(STILL_BUILDING)
                        && tries < BUILD_TRIES
                        && call::time_left() > BUILD_WAIT * 2 =>
                {
                    tries += 1;
                    tokio::time::sleep(BUILD_WAIT).await;
                }
                outcome => return Ok(Option::clone(&*outcome?)),
            }
        }
    }

    /// The day on which each month's final figure came out, or will.
    pub(crate) async fn releases(&self, publication: u32) -> Result<Arc<BTreeMap<Month, Date>>> {
        let request = api_request(&["PUBLICACIONFECHA_PUBLICACION", &publication.to_string()]).query("tip", "A");
        let parse = |reply: &Reply| {
            Ok(read::<Vec<WirePoint>>(reply, "release calendar")?.iter().filter_map(WirePoint::release).collect())
        };
        self.0.fetch(request.cache_for(LIST_LIFETIME), parse).await
    }

    pub(crate) async fn operations(&self) -> Result<Arc<Vec<Entry>>> {
        self.list("OPERACIONES_DISPONIBLES", &[]).await
    }

    pub(crate) async fn tables(&self, operation: u32) -> Result<Arc<Vec<Entry>>> {
        self.list("TABLAS_OPERACION", &[operation]).await
    }

    pub(crate) async fn dimensions(&self, table: u32) -> Result<Arc<Vec<Entry>>> {
        self.list("GRUPOS_TABLA", &[table]).await
    }

    pub(crate) async fn dimension_values(&self, table: u32, dimension: u32) -> Result<Arc<Vec<Entry>>> {
        self.list("VALORES_GRUPOSTABLA", &[table, dimension]).await
    }

    pub(crate) async fn variable_values(&self, variable: u32, operation: u32) -> Result<Arc<Vec<Entry>>> {
        self.list("VALORES_VARIABLEOPERACION", &[variable, operation]).await
    }

    async fn list(&self, function: &str, ids: &[u32]) -> Result<Arc<Vec<Entry>>> {
        let ids: Vec<String> = ids.iter().map(u32::to_string).collect();
        let path: Vec<&str> = [function].into_iter().chain(ids.iter().map(String::as_str)).collect();
        let what = format!("list {}", path.join("/"));
        self.0.fetch(api_request(&path).cache_for(LIST_LIFETIME), move |reply| read(reply, &what)).await
    }
}

pub(crate) fn table_too_large(id: u32) -> Error {
    too_large(&format!("table {id}"))
}

fn too_large(what: &str) -> Error {
    Error::caller(format!("The {what} is too large for INE to send whole. Narrow it with `filters`, such as a place."))
}

fn exceeds_volume_limit(body: &str) -> bool {
    body.trim().len() < LONGEST_ERROR && body.contains("restricciones de volumen")
}

fn api_request(path: &[&str]) -> Request {
    Request::get(["wstempus", "js", "ES"].iter().chain(path))
}

/// INE selects a period by its first day, so a range starts in January to include the period that holds `from`.
fn data_request(function: &str, id: impl Display, range: Range, latest: u8) -> Request {
    let request = api_request(&[function, &id.to_string()]).cache_for(DATA_LIFETIME);
    let Some(year) = range.from.map(Date::year).or(range.to.map(|to| to.year() - 2)) else {
        return request.query("nult", latest);
    };
    let end = range.to.map(|to| to.strftime("%Y%m%d").to_string()).unwrap_or_default();
    request.query("date", format!("{year:04}0101:{end}"))
}

/// Points that all lack a key would pass for figures that are not published yet.
fn require_in_points<'a>(reply: &Reply, series: impl IntoIterator<Item = &'a Series>, keys: &[&str]) -> Result<()> {
    if series.into_iter().all(|series| series.points.is_empty()) { Ok(()) } else { reply.require_keys(keys) }
}

fn read<T: DeserializeOwned>(reply: &Reply, what: &str) -> Result<T> {
    if reply.status() == STILL_BUILDING {
        return Err(reply.error(format!("is still preparing {what}. Ask again in a minute.")));
    }
    let body = reply.text()?.trim();
    if body.is_empty() {
        return Err(reply.error(format!(
            "sent an empty reply, as it does when it has no {what}. \
             Find the code with search_statistics or, if it is right, try again later."
        )));
    }
    if body.len() < LONGEST_ERROR && body.contains("no existe") && !body.starts_with('<') {
        return Err(Error::caller(format!("INE has no {what}. Find the code with search_statistics.")));
    }
    if exceeds_volume_limit(body) {
        return Err(too_large(what));
    }
    if body.len() < LONGEST_ERROR && body.contains("\"status\"") {
        return Err(reply.error(format!("refused {what}: {}", reply.quote(body, 200))));
    }
    reply.json()
}
