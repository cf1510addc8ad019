//! The deadline of one named return, for tools that count from it.

use jiff::civil::Date;
use mcp_common::text::list;
use mcp_common::{Error, Result};

use super::engine::Engine;
use super::notes::caveats;
use super::question::{check_period, declared};

pub(crate) struct Deadline {
    pub(crate) date: Date,
    /// "published" or "computed".
    pub(crate) status: &'static str,
    /// "modelo 303, 1T 2026".
    pub(crate) form: String,
    /// An information return has no tax to pay.
    pub(crate) is_informative: bool,
    pub(crate) notes: Vec<String>,
}

/// `period` may be left out for a form that has only one, and `year` if `period` holds it.
pub(crate) fn deadline_of(model: &str, year: Option<i16>, period: Option<&str>) -> Result<Deadline> {
    let engine = Engine::load()?;
    let [form] = engine.catalogue.named(model)?[..] else {
        return Err(Error::caller("`model` must be one modelo."));
    };
    let (Some(year), period) = declared(year, period)? else {
        return Err(Error::caller("Give `year`: that of the period declared, so 2025 for 4T 2025."));
    };
    check_period(engine, form, Some(year), period)?;
    let periods = period.map_or_else(|| engine.catalogue.periods(form, year), |period| vec![period]);
    let due = match periods[..] {
        [period] => form.filings.iter().find_map(|filing| engine.due(form, filing, year, period)),
        _ => None,
    };
    let due =
        due.ok_or_else(|| Error::caller(format!("Give `period`. Modelo {} has {}.", form.model, list(&periods))))?;
    Ok(Deadline {
        date: due.deadline,
        status: due.deadline_is(),
        form: format!("modelo {} for {}", form.model, due.declared()),
        is_informative: form.is_informative,
        notes: caveats(engine, &[due]),
    })
}
