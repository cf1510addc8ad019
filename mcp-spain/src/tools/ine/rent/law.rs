//! The rules in `data/rent.toml`.

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::Deserialize;

use crate::model::data_file::DataFile;
use crate::model::periods::Month;

pub(super) static LAW: DataFile<Law> = DataFile::new("rent.toml", include_str!("../../../../data/rent.toml"));

#[derive(Deserialize)]
pub(super) struct Law {
    pub(super) lau: Lau,
    pub(super) irav: Irav,
    pub(super) release: Release,
    pub(super) caps: Vec<Cap>,
}

#[derive(Deserialize)]
pub(super) struct Lau {
    pub(super) basis: String,
    pub(super) in_force_from: Date,
    pub(super) clause_needed_from: Date,
    pub(super) premises_basis: String,
}

#[derive(Deserialize)]
pub(super) struct Irav {
    pub(super) basis: String,
    pub(super) contracts_from: Date,
    pub(super) applies_from: Date,
    pub(super) first_published_on: Date,
    pub(super) binds_all_from: Date,
    pub(super) binds_all_basis: String,
}

impl Irav {
    /// Its first figure came out two months after the month that it measures.
    pub(super) fn first_month(&self) -> Month {
        Month::of(self.first_published_on).plus(-2)
    }
}

#[derive(Deserialize)]
pub(super) struct Release {
    pub(super) earliest_day: i8,
    pub(super) latest_day: i8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Cap {
    pub(super) name: String,
    pub(super) from: Date,
    pub(super) to: Date,
    pub(super) percent: Decimal,
    /// Not even a new agreement lifts it for a *gran tenedor*.
    #[serde(default)]
    pub(super) binds_large_landlords_anyway: bool,
    #[serde(default)]
    pub(super) no_rise_above_reference_price: bool,
    /// The act by which its decree fell after it had been in force.
    pub(super) repealed_by: Option<String>,
}

impl Cap {
    pub(super) fn covers(&self, day: Date) -> bool {
        (self.from..=self.to).contains(&day)
    }
}

/// What is paid for. The caps and the IRAV ceiling bind housing alone.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Housing,
    /// Any urban lease but that of a permanent home.
    Premises,
    /// No lease at all, as with maintenance payments.
    Other,
}
