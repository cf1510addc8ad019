//! Recognises a company's name whatever its case, accents, spacing and legal form.

use std::fmt;

use mcp_common::text::{fold, near_misses};
use mcp_common::{Error, Result};
use regex::Regex;
use schemars::JsonSchema;
use serde::Serialize;

use crate::model::words::{is_stop_word, same_word, words};
use crate::sources::boe::document::Entry;

/// What follows a name without being part of it, in folded words: its legal form, its state, its part in a merger.
const SUFFIX: &str = "sociedad(es)?( de responsabilidad)? (limitada|anonima|cooperativa|civil|colectiva|comanditaria\
    |unipersonal|absorb[a-z]+|escindidas?|beneficiarias?|transformada|segregada|cedente|cesionaria)\
    ( (y absorbente|unipersonal|laboral|profesional|deportiva|nueva empresa))*\
    |(soc|sdad|s) (limitada|ltda|anonima|coop)|s ?(r ?)?l( ?[ulp]| ?n ?e){0,2}|s ?a( ?[uldp]){0,2}|scoop|scp|aie|sme|mp\
    |unipersonal|en liquidacion";

/// How well an entry or a notice answers to the name, best first.
#[derive(Clone, Copy, Debug, Eq, JsonSchema, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "snake_case")]
pub(in crate::tools::boe) enum Fit {
    SameName,
    /// The name has those words and others, so it may be another company.
    LongerName,
    /// Another company's entry names it: as its owner, its new name, or a party to a merger.
    NamedInActs,
    /// No match, but perhaps what was meant.
    NearMiss,
}

/// The company that a caller asks about.
#[derive(Clone, Debug)]
pub(in crate::tools::boe) struct Company {
    typed: String,
    words: Vec<String>,
    /// The words run together, so that "Coca-Cola" is "COCACOLA".
    letters: String,
    suffixes: Regex,
}

impl Company {
    pub(in crate::tools::boe) fn parse(text: &str) -> Result<Self> {
        let suffixes = Regex::new(&format!(r"( ({SUFFIX})(?-u:\b))+")).map_err(Error::internal)?;
        let spaced = spaced(text);
        let words: Vec<_> = bare(&suffixes, &spaced).split_whitespace().map(str::to_owned).collect();
        let letters = words.concat();
        if letters.is_empty() || bare(&suffixes, &format!(" {spaced}")).is_empty() {
            return Err(Error::caller("`company` needs the company's name, such as \"Quesos Luna SL\"."));
        }
        let tax_id = letters.strip_prefix("es").unwrap_or(&letters).as_bytes();
        if tax_id.len() == 9 && tax_id[0].is_ascii_alphabetic() && tax_id[1..8].iter().all(u8::is_ascii_digit) {
            return Err(Error::caller("`company`: the BORME lists companies by registered name, not by NIF."));
        }
        Ok(Self { typed: text.trim().to_owned(), words, letters, suffixes })
    }

    pub(in crate::tools::boe) fn fit_entry(&self, entry: &Entry) -> Option<Fit> {
        // Where a province has several registries, the name ends in "(R.M. EIVISSA)".
        let name = spaced(entry.company.split("(R.M.").next().unwrap_or_default());
        let by_name = self.fit_name(bare(&self.suffixes, &name));
        by_name.into_iter().chain(self.is_named_in(&entry.acts).then_some(Fit::NamedInActs)).min()
    }

    /// A notice's title may name several companies, each closed by its legal form.
    pub(in crate::tools::boe) fn fit_title(&self, title: &str) -> Option<Fit> {
        let title = spaced(title);
        let names = self.suffixes.split(&title).chain([bare(&self.suffixes, &title)]);
        names.filter_map(|name| self.fit_name(name)).min()
    }

    fn fit_name(&self, name: &str) -> Option<Fit> {
        let name: Vec<&str> = name.split_whitespace().collect();
        let letters = name.concat();
        let mut significant = self.words.iter().filter(|word| !is_stop_word(word)).peekable();
        let has_words =
            significant.peek().is_some() && significant.all(|word| name.iter().any(|own| same_word(own, word)));
        if letters == self.letters {
            Some(Fit::SameName)
        } else if has_words || (1..=name.len()).any(|end| self.ends(&name[..end])) {
            Some(Fit::LongerName)
        } else {
            (!near_misses(&self.letters, [letters.as_str()]).is_empty()).then_some(Fit::NearMiss)
        }
    }

    /// Only with a legal form after it, or a street or a person would pass for the company.
    fn is_named_in(&self, acts: &str) -> bool {
        let folded = fold(acts);
        if !self.words.iter().any(|word| !is_stop_word(word) && folded.contains(word)) {
            return false;
        }
        let acts = spaced(acts);
        let mut before_forms = self.suffixes.find_iter(&acts).map(|form| &acts[..form.start()]);
        before_forms.any(|before| self.ends(&before.split(' ').collect::<Vec<_>>()))
    }

    /// Whether the last of `words` spell the name.
    fn ends(&self, words: &[&str]) -> bool {
        let mut rest = self.letters.as_str();
        for word in words.iter().rev() {
            match rest.strip_suffix(word) {
                Some("") => return true,
                Some(shorter) => rest = shorter,
                None => break,
            }
        }
        false
    }
}

impl fmt::Display for Company {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\"{}\"", self.typed)
    }
}

fn spaced(text: &str) -> String {
    words(&text.replace('&', " y ")).join(" ")
}

/// Without the suffixes at its end. Elsewhere they may be words of the name, as in "Hotel Sa Coma".
fn bare<'a>(suffixes: &Regex, name: &'a str) -> &'a str {
    let last = suffixes.find_iter(name).last().filter(|suffix| suffix.end() == name.len());
    last.map_or(name, |suffix| &name[..suffix.start()])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(typed: &str, company: &str, acts: &str) -> Option<Fit> {
        Company::parse(typed).unwrap().fit_entry(&Entry { number: None, company: company.into(), acts: acts.into() })
    }

    #[test]
    fn every_spelling_is_the_same_name() {
        let spellings = [
            "Peña & Sol",
            "PENA Y SOL SL",
            "peña y sol, s.l.",
            "Peña y Sol S. L. U.",
            "PEÑA-Y-SOL,S.R.L",
            "Peña y Sol Sociedad Limitada Unipersonal",
            "PEÑA Y SOL SOCIEDAD DE RESPONSABILIDAD LIMITADA EN LIQUIDACIÓN",
            "Peñaysol S.A.",
        ];
        for typed in spellings {
            for listed in spellings.into_iter().chain(["PEÑA Y SOL SL(R.M. EIVISSA)"]) {
                assert_eq!(fit(typed, listed, ""), Some(Fit::SameName), "{typed} / {listed}");
            }
        }
    }

    #[test]
    fn another_company_is_never_the_same_name() {
        for (typed, listed, acts, expected) in [
            ("Luna SL", "QUESOS LUNA SL", "", Some(Fit::LongerName)),
            ("Hotel", "HOTEL SA COMA SL", "", Some(Fit::LongerName)),
            ("Luna", "LUNARES SL", "Domicilio: C/ LUNA 3.", None),
            ("Quesos Luna", "SOL SA", "Socio único: QUESOS LUNA S.L. Datos.", Some(Fit::NamedInActs)),
            ("Quesos Lina", "QUESOS LUNA SL", "", Some(Fit::NearMiss)),
        ] {
            assert_eq!(fit(typed, listed, acts), expected, "{typed} / {listed}");
        }
    }

    #[test]
    fn each_company_of_a_merger_is_found() {
        let title = "LUNA, S.L.U. (SOCIEDAD ABSORBENTE) SOL 18, S.A. MAR AZUL, S.L. (SOCIEDADES ABSORBIDAS)";
        for typed in ["Luna", "sol 18 sa", "Mar Azul SL"] {
            assert_eq!(Company::parse(typed).unwrap().fit_title(title), Some(Fit::SameName), "{typed}");
        }
    }

    #[test]
    fn what_is_no_name_is_refused() {
        for (typed, cause) in [("S.L.", "name"), ("--", "name"), ("B-12345678", "NIF"), ("ESQ1234567D", "NIF")] {
            assert!(Company::parse(typed).unwrap_err().to_string().contains(cause), "{typed}");
        }
    }
}
