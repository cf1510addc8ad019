//! Official figures as an answer.

use std::collections::BTreeMap;

use mcp_common::{Answer, Table};
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Serialize;

use super::summary::{self, Days};
use crate::model::data_file::Rules;
use crate::model::figures::{Figure, Figures, NOT_KNOWN, Period, SELF_EMPLOYED, Stretch, notes_on_certainty};
use crate::model::money::two_decimals;
use crate::model::self_employed::{Bracket, Brackets, bracket_of};

#[derive(Serialize, JsonSchema)]
pub(super) struct FigureReport {
    /// With `income`: the least that is paid each month.
    monthly_payment_eur: Option<String>,
    figures: Table<FigureRow>,
    /// Of the self-employed. Every amount is monthly.
    brackets: Table<BracketRow>,
    checked_on: String,
}

#[derive(Serialize, JsonSchema)]
struct FigureRow {
    figure: String,
    from: String,
    to: String,
    values: Option<BTreeMap<String, String>>,
    status: &'static str,
    basis: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct BracketRow {
    bracket: String,
    income_up_to_eur: Option<String>,
    lowest_base_eur: String,
    highest_base_eur: String,
    lowest_payment_eur: String,
    highest_payment_eur: String,
}

pub(super) fn sheet(figures: &Rules<Figures>, days: Days) -> Answer<FigureReport> {
    let stretches = figures.all.iter().flat_map(|figure| figure.stretches(days.from, days.to));
    Answer::new(summary::of_sheet(&figures.all, days), report(figures, &figures.all, days))
        .notes(notes_on_certainty(stretches.filter_map(|stretch| stretch.period)))
}

/// `ahead` ends the summary.
pub(super) fn one_figure(
    figures: &Rules<Figures>,
    figure: &Figure,
    days: Days,
    income: Option<Decimal>,
    ahead: Option<String>,
) -> Answer<FigureReport> {
    let mut report = report(figures, std::slice::from_ref(figure), days);
    let stretches = figure.stretches(days.from, days.to);
    let mut sentences: Vec<_> = stretches.iter().map(|stretch| summary::in_full(figure, stretch)).collect();
    let mut notes = Vec::new();
    if figure.name == SELF_EMPLOYED {
        let (year, rules) = (days.from.year(), &figures.self_employed);
        let percent = stretches.first().and_then(|stretch| stretch.period?.percent());
        let brackets = percent.map(|percent| rules.of_year(year, percent)).unwrap_or_default();
        let own = income.and_then(|income| bracket_of(&brackets, income));
        if let (Some(income), Some(percent), Some(own)) = (income, percent, own) {
            sentences = vec![summary::payment(income, year, percent, own)];
            report.monthly_payment_eur = Some(two_decimals(own.lowest_payment));
            report.brackets.push(own.into());
        } else {
            sentences.extend(summary::range_of_payments(&brackets));
            sentences.extend(income.and_then(|income| last_known_payment(rules, figure, year, income)));
            report.brackets = brackets.iter().map(BracketRow::from).collect();
        }
        notes.extend(percent.map(|_| note_on_income(rules, &brackets, income)));
    }
    sentences.extend(ahead);
    notes.extend(figure.notes_on(stretches.iter().filter_map(|stretch| stretch.period)));
    Answer::new(sentences.join(" "), report).notes(notes)
}

fn report(figures: &Rules<Figures>, chosen: &[Figure], days: Days) -> FigureReport {
    let rows = chosen
        .iter()
        .flat_map(|figure| figure.stretches(days.from, days.to).into_iter().map(move |stretch| row(figure, &stretch)));
    FigureReport {
        monthly_payment_eur: None,
        figures: rows.collect(),
        brackets: Table::default(),
        checked_on: figures.checked_on.to_string(),
    }
}

/// Its dates are those of the whole period, where there is one.
fn row(figure: &Figure, stretch: &Stretch) -> FigureRow {
    let period = stretch.period;
    let values =
        |period: &Period| period.values.iter().map(|(name, value)| (name.clone(), value.to_string())).collect();
    FigureRow {
        figure: figure.name.clone(),
        from: period.map_or(stretch.from, |period| period.from).to_string(),
        to: period.map_or(stretch.to, |period| period.to).to_string(),
        values: period.map(values),
        status: period.map_or(NOT_KNOWN, Period::status),
        basis: period.map(|period| period.basis.clone()),
    }
}

fn last_known_payment(rules: &Brackets, figure: &Figure, year: i16, income: Decimal) -> Option<String> {
    let last = figure.last_known().filter(|last| last.to.year() < year)?;
    let brackets = rules.of_year(last.to.year(), last.percent()?);
    let payment = two_decimals(bracket_of(&brackets, income)?.lowest_payment);
    Some(format!("In {}, {} € a month meant paying at least {payment} €.", last.to.year(), two_decimals(income)))
}

fn note_on_income(rules: &Brackets, brackets: &[Bracket], income: Option<Decimal>) -> String {
    let otherwise = income.and_then(|income| {
        let reduced = rules.less_expenses(income);
        let lower = bracket_of(brackets, reduced).filter(|lower| Some(*lower) != bracket_of(brackets, income))?;
        Some(format!(
            " If that has not been taken off yet, the income is {} € and the least payment {} €.",
            two_decimals(reduced),
            two_decimals(lower.lowest_payment)
        ))
    });
    format!(
        "Net income is the year's monthly average of profit before these contributions, less {} % for general expenses \
         (LGSS art. 308).{}",
        rules.expenses_percent,
        otherwise.unwrap_or_default()
    )
}

impl From<&Bracket> for BracketRow {
    fn from(bracket: &Bracket) -> Self {
        Self {
            bracket: bracket.name.clone(),
            income_up_to_eur: bracket.income_up_to.map(two_decimals),
            lowest_base_eur: two_decimals(bracket.lowest_base),
            highest_base_eur: two_decimals(bracket.highest_base),
            lowest_payment_eur: two_decimals(bracket.lowest_payment),
            highest_payment_eur: two_decimals(bracket.highest_payment),
        }
    }
}
