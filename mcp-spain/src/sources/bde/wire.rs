//! Replies as the Banco de España sends them. A refusal is an object, and an unknown series an item with a number.

use std::collections::BTreeMap;

use jiff::civil::Date;
use mcp_common::{Reply, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::model::periods::Month;

/// A rate in per cent, for each month that has one.
pub(crate) type History = BTreeMap<Month, f64>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Refusal {
    err_num: u16,
    err_msg_debug: Option<String>,
}

#[derive(Deserialize)]
struct WireSeries {
    fechas: Vec<String>,
    valores: Vec<Option<f64>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WireLast {
    serie: Option<String>,
    fecha_valor: Option<String>,
    valor: Option<f64>,
}

pub(super) fn history(reply: &Reply) -> Result<History> {
    if let Ok([Refusal { err_num, .. }]) = reply.json::<[_; 1]>() {
        return Err(reply.error(format!("no longer has that series (error {err_num}).")));
    }
    let [WireSeries { fechas, valores }] = read(reply)?;
    let months: Option<Vec<Month>> = fechas.iter().map(|stamp| month(stamp)).collect();
    let months = months.filter(|months| !months.is_empty() && months.len() == valores.len());
    let months =
        months.ok_or_else(|| reply.error("sent a reply of an unexpected shape, without a month for each value."))?;
    Ok(months.into_iter().zip(valores).filter_map(|(month, value)| Some((month, value?))).collect())
}

/// By the code of each series.
pub(super) fn last_values(reply: &Reply) -> Result<BTreeMap<String, (Month, f64)>> {
    let items: Vec<WireLast> = read(reply)?;
    reply.require_keys(&["serie", "fechaValor", "valor"])?;
    Ok(items.into_iter().filter_map(|item| Some((item.serie?, (month(&item.fecha_valor?)?, item.valor?)))).collect())
}

fn read<T: DeserializeOwned>(reply: &Reply) -> Result<T> {
    if let Ok(Refusal { err_num, err_msg_debug }) = reply.json() {
        let why = reply.quote(&err_msg_debug.unwrap_or_default(), 200);
        return Err(reply.error(format!("refused the request (error {err_num}): {why}")));
    }
    reply.json()
}

/// A month is stamped on the morning of its first day.
fn month(stamp: &str) -> Option<Month> {
    stamp.get(..10)?.parse::<Date>().ok().map(Month::of)
}
