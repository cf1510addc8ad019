//! Rules and yearly dates, which are kept in `data/*.toml` so that updating them takes no code.

use std::ops::Deref;
use std::sync::OnceLock;

use jiff::ToSpan;
use jiff::civil::Date;
use mcp_common::{Error, Result};
use serde::de::DeserializeOwned;

use super::legal_basis::LegalBasis;

const FRESH_FOR_MONTHS: i8 = 6;

/// A file that is embedded in the binary and parsed on first use:
///
/// `static FILE: DataFile<Rates> = DataFile::new("rates.toml", include_str!("../data/rates.toml"));`
///
/// It has a top-level `checked_on` and perhaps `rests_on`, which `T` does not see. Its dates are quoted: `"2026-12-25"`.
pub(crate) struct DataFile<T> {
    name: &'static str,
    text: &'static str,
    parsed: OnceLock<Result<Rules<T>, String>>,
}

/// The contents of a data file, and the day they were last compared with their sources.
pub(crate) struct Rules<T> {
    pub(crate) checked_on: Date,
    pub(crate) rests_on: Vec<LegalBasis>,
    contents: T,
}

impl<T: DeserializeOwned> DataFile<T> {
    pub(crate) const fn new(name: &'static str, text: &'static str) -> Self {
        Self { name, text, parsed: OnceLock::new() }
    }

    pub(crate) fn load(&self) -> Result<&Rules<T>> {
        let parsed = self.parsed.get_or_init(|| parse(self.text).map_err(|cause| cause.to_string()));
        parsed.as_ref().map_err(|cause| Error::internal(format!("data/{}: {cause}", self.name)))
    }
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<Rules<T>, toml::de::Error> {
    let mut table: toml::Table = text.parse()?;
    let checked_on = table.remove("checked_on").ok_or_else(|| serde::de::Error::missing_field("checked_on"));
    let checked_on = checked_on.and_then(toml::Value::try_into)?;
    let mut rests_on: Vec<LegalBasis> = table.remove("rests_on").map_or(Ok(Vec::new()), toml::Value::try_into)?;
    for basis in &mut rests_on {
        basis.checked_on = checked_on;
    }
    Ok(Rules { checked_on, rests_on, contents: table.try_into()? })
}

impl<T> Rules<T> {
    /// The note that an answer carries once its rules have gone unchecked for more than six months.
    pub(crate) fn stale_note(&self, today: Date) -> Option<String> {
        (today > self.checked_on.saturating_add(FRESH_FOR_MONTHS.months())).then(|| {
            format!(
                "These rules were last checked on {}, more than six months ago, and may have changed since.",
                self.checked_on
            )
        })
    }
}

impl<T> Deref for Rules<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.contents
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use jiff::civil::date;

    use super::*;

    type Rates = DataFile<BTreeMap<String, u8>>;

    #[test]
    fn rules_go_stale_the_day_after_six_months() {
        let file = Rates::new("rates.toml", "checked_on = '2026-12-25'\nrate = 3");
        let rules = file.load().unwrap();
        assert_eq!(rules["rate"], 3);
        assert_eq!(rules.stale_note(date(2027, 6, 25)), None);
        assert!(rules.stale_note(date(2027, 6, 26)).unwrap().contains("2026-12-25"));
    }

    #[test]
    fn a_faulty_file_is_named_with_its_key() {
        for (text, key) in [("rate = 3", "checked_on"), ("checked_on = '2026-12-25'\nrate = 'x'", "`rate`")] {
            let error = Rates::new("rates.toml", text).load().err().unwrap().to_string();
            assert!(error.contains("data/rates.toml") && error.contains(key), "{error}");
        }
    }
}
