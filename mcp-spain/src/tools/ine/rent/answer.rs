//! What both kinds of answer about a rent share: their fields, and the notes on the law.

use jiff::civil::Date;
use mcp_common::Table;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Serialize;

use super::law::{Law, Use};
use super::step::{Index, Step};
use crate::model::money::two_decimals;

#[derive(Serialize, JsonSchema)]
pub(super) struct RentReport {
    rent_eur: String,
    updated_rent_eur: String,
    increase_eur: String,
    pub(super) next_anniversary: Option<String>,
    pub(super) caps_not_applied: Vec<String>,
    updates: Table<UpdateRow>,
}

#[derive(Serialize, JsonSchema)]
struct UpdateRow {
    anniversary: Option<String>,
    index: String,
    month: String,
    change_percent: String,
    sum: String,
    rent_eur: String,
    /// The cap or ceiling that set the change.
    limited_by: Option<String>,
}

impl RentReport {
    pub(super) fn new<'a>(rent: Decimal, steps: impl Iterator<Item = &'a Step> + Clone) -> Self {
        let updated = steps.clone().last().map_or(rent, Step::after);
        let row = |step: &Step| UpdateRow {
            anniversary: step.anniversary.map(|day| day.to_string()),
            index: step.index.to_string(),
            month: step.month.to_string(),
            change_percent: step.change.percent().to_string(),
            sum: format!("{}; {} × {}", step.change.working, two_decimals(step.before), step.change.factor.normalize()),
            rent_eur: two_decimals(step.after()),
            limited_by: step.limited_by.clone(),
        };
        Self {
            rent_eur: two_decimals(rent),
            updated_rent_eur: two_decimals(updated),
            increase_eur: two_decimals(updated - rent),
            next_anniversary: None,
            caps_not_applied: Vec::new(),
            updates: steps.map(row).collect(),
        }
    }

    pub(super) fn headline(&self) -> String {
        let sign = if self.increase_eur.starts_with('-') { "" } else { "+" };
        format!("{} € becomes {} € ({sign}{} €)", self.rent_eur, self.updated_rent_eur, self.increase_eur)
    }
}

/// `last_day` is the latest anniversary that the answer is about.
pub(super) fn standing_notes(law: &Law, used_for: Use, last_day: Date, indices: &[Index]) -> Vec<String> {
    let silent_clause = if last_day < law.irav.binds_all_from { "IGC" } else { "IRAV" };
    let rule = match used_for {
        Use::Housing => format!(
            "Under {}, a rent is updated only on the anniversary, and if the contract says so. A clause that names no \
             index means the {silent_clause}. The new rent is due from the month after written notice.",
            law.lau.basis
        ),
        Use::Premises => {
            format!("Housing caps bind only housing. For premises the contract decides ({}).", law.lau.premises_basis)
        }
        Use::Other => {
            "Housing caps bind only housing. The agreement or ruling decides the index and the months.".into()
        }
    };
    let rounding = if indices.contains(&Index::Cpi) {
        " The CPI ratio is rounded to three decimals, as INE says; its calculator can differ slightly."
    } else {
        ""
    };
    vec![rule, format!("This is a calculation from INE's data, not a ruling on what may be charged.{rounding}")]
}
