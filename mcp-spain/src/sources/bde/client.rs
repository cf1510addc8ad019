//! Requests to the Banco de España's statistics service.

use std::sync::Arc;
use std::time::Duration;

use mcp_common::{Check, Error, Request, Result, Service, Setup, Upstream};

use super::catalogue::{RATES, Rate};
use super::wire::{self, History};
use crate::model::periods::Month;

pub(crate) const NAME: &str = "Banco de España";

static SERVICE: Service = Service {
    default_url: Some("https://app.bde.es/bierest/resources/srdatosapp"),
    default_rate_limit: &["2/s"],
    link: Some("https://www.bde.es"),
    ..Service::new(NAME, "bde")
};

const LIFETIME: Duration = Duration::from_hours(1);
/// A refusal has been seen with this status, and with 200.
const REFUSED: u16 = 412;

#[derive(Clone, Copy)]
pub(crate) enum Depth {
    /// Thirty months, which is the least that it serves.
    Recent,
    Whole,
}

#[derive(Clone)]
pub(crate) struct Bde(Upstream);

impl Bde {
    pub(crate) fn new(setup: &Setup) -> Result<Self> {
        setup.upstream(&SERVICE).map(Self)
    }

    pub(crate) async fn check(self) -> Result<Check> {
        let rate = RATES.load()?.all.first().ok_or_else(|| Error::internal("data/bde.toml has no rate"))?;
        let history = self.history(rate, Depth::Recent).await?;
        let (month, _) = history.last_key_value().ok_or_else(|| Error::service(NAME, "sent no value."))?;
        Ok(Check::Working(format!("{} is published up to {month}", rate.title)))
    }

    pub(crate) async fn history(&self, rate: &Rate, depth: Depth) -> Result<Arc<History>> {
        let months = match depth {
            Depth::Recent => "30M",
            Depth::Whole => "MAX",
        };
        self.0.fetch(request("listaSeries", &rate.code).query("rango", months), wire::history).await
    }

    pub(crate) async fn last_value(&self, rate: &Rate) -> Result<Option<(Month, f64)>> {
        let codes = RATES.load()?.official_rates.join(",");
        Ok(self.0.fetch(request("favoritas", &codes), wire::last_values).await?.get(&rate.code).copied())
    }
}

/// Every reply is compressed, and says so only when asked for gzip, as `Upstream` asks any remote service.
fn request(function: &str, codes: &str) -> Request {
    Request::get([function]).query("idioma", "es").query("series", codes).expecting(&[REFUSED]).cache_for(LIFETIME)
}
