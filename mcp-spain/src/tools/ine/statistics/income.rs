//! The measures of a municipality's income, and which of them were asked for.

use super::filters::{has_words, key_words};
use crate::sources::ine::{Income, Measure, Series};

/// Whether a filter names measures, such as "bruta" or "por hogar", and not a place.
pub(super) fn is_measure(income: &Income, filter: &str) -> bool {
    income.measures.iter().any(|measure| fits(measure, filter))
}

/// The series that fit every filter, or with no filter the usual ones, under English names.
pub(super) fn chosen(income: &Income, table: &[Series], town: &str, filters: &[String]) -> Vec<Series> {
    let is_wanted = |measure: &&Measure| match filters {
        [] => measure.is_usual,
        _ => filters.iter().all(|filter| fits(measure, filter)),
    };
    let series = |measure: &Measure| {
        let series = table.iter().find(|series| series.facets.iter().any(|facet| facet.value == measure.label))?;
        Some(Series { name: format!("{} in {town}", measure.name), ..series.clone() })
    };
    income.measures.iter().filter(is_wanted).filter_map(series).collect()
}

fn fits(measure: &Measure, filter: &str) -> bool {
    [&measure.label, &measure.name].iter().any(|name| has_words(name, &key_words(filter)))
}
