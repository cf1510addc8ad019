//! The contents of `data/verifactu.toml`.

use std::collections::BTreeMap;

use jiff::civil::Date;
use mcp_common::Result;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::data_file::{DataFile, Rules};

static FILE: DataFile<Verifactu> = DataFile::new("verifactu.toml", include_str!("../../../data/verifactu.toml"));

pub(super) fn load() -> Result<&'static Rules<Verifactu>> {
    FILE.load()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Verifactu {
    pub(super) start: Start,
    pub(super) otherwise: Option<Otherwise>,
    pub(super) software_makers: SoftwareMakers,
    pub(super) penalties: Vec<Penalty>,
    pub(super) validation: Validation,
}

#[derive(Deserialize)]
pub(super) struct Start {
    pub(super) corporate: Date,
    pub(super) others: Date,
    pub(super) basis: String,
    pub(super) certainty: String,
    pub(super) link: String,
    pub(super) history: String,
}

/// The dates that return if those of [`Start`] fall.
#[derive(Deserialize)]
pub(super) struct Otherwise {
    pub(super) caveat: String,
    pub(super) corporate: Date,
    pub(super) others: Date,
    pub(super) basis: String,
}

#[derive(Deserialize)]
pub(super) struct SoftwareMakers {
    pub(super) from: Date,
    pub(super) basis: String,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
pub(super) struct Penalty {
    conduct: String,
    fine_eur: String,
    per: String,
    basis: String,
}

#[derive(Deserialize)]
pub(super) struct Validation {
    pub(super) basis: String,
    pub(super) earliest_issue_date: Date,
    pub(super) tolerance_eur: Decimal,
    pub(super) simplified_limit_eur: Decimal,
    pub(super) macrodato_eur: Decimal,
    pub(super) clock_margin_seconds: i64,
    pub(super) regimes_without_totals: Vec<String>,
    pub(super) ipsi_regimes: Vec<String>,
    pub(super) ipsi_regime_required_from: Date,
    pub(super) year_end_required_from: Date,
    pub(super) oldest_operation_years: i16,
    pub(super) premises_vat_rate: Decimal,
    pub(super) vat_rates: Vec<VatRate>,
    /// By the prefix of each state.
    pub(super) vat_numbers: BTreeMap<String, VatNumber>,
    pub(super) errors: CodesByEffect,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CodesByEffect {
    pub(super) submission_rejected: Codes,
    pub(super) record_rejected: Codes,
    pub(super) accepted_with_errors: Codes,
}

#[derive(Deserialize)]
pub(super) struct Codes(Vec<(Vec<u16>, String)>);

impl Codes {
    pub(super) fn meaning(&self, code: u16) -> Option<&str> {
        self.0.iter().find(|(codes, _)| codes.contains(&code)).map(|(_, meaning)| meaning.as_str())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct VatRate {
    pub(super) rate: Decimal,
    pub(super) only: Option<Period>,
    pub(super) surcharges: Vec<Surcharges>,
}

#[derive(Deserialize)]
pub(super) struct Period {
    pub(super) from: Date,
    pub(super) to: Date,
    pub(super) code: u16,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Surcharges {
    pub(super) rates: Vec<Decimal>,
    pub(super) from: Option<Date>,
    pub(super) to: Option<Date>,
    pub(super) code: u16,
}

impl Surcharges {
    /// With no day known, only those that always bind.
    pub(super) fn binds_on(&self, day: Option<Date>) -> bool {
        self.from.is_none_or(|from| day.is_some_and(|day| from <= day))
            && self.to.is_none_or(|to| day.is_some_and(|day| day <= to))
    }
}

/// What follows a state's prefix in its VAT numbers.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct VatNumber {
    lengths: Vec<usize>,
    #[serde(default)]
    letters: bool,
    #[serde(default)]
    no_leading_zero: bool,
    /// Values of `CodigoPais` that it goes with, besides the prefix itself.
    #[serde(default)]
    pub(super) countries: Vec<String>,
    pub(super) from: Option<Date>,
    pub(super) to: Option<Date>,
}

impl VatNumber {
    pub(super) fn fits(&self, number: &str) -> bool {
        self.lengths.contains(&number.len())
            && number.bytes().all(|byte| byte.is_ascii_digit() || (self.letters && byte.is_ascii_uppercase()))
            && !(self.no_leading_zero && number.starts_with('0'))
    }

    pub(super) fn describe(&self) -> String {
        let lengths: Vec<String> = self.lengths.iter().map(usize::to_string).collect();
        let characters = if self.letters { "digits or capitals" } else { "digits" };
        let zero = if self.no_leading_zero { ", the first not 0" } else { "" };
        format!("{} {characters}{zero}", lengths.join(" or "))
    }
}
