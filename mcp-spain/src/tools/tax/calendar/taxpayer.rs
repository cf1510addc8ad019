//! Who is asking, and which filings that makes theirs.

use std::collections::BTreeMap;

use mcp_common::text::{list, truncate};
use mcp_common::{Error, Result};
use serde::Deserialize;

use super::forms::{Filing, Form};
use crate::model::places::Region;
use crate::model::words::words;

const LONGEST_ECHO: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum BusinessType {
    Autonomo,
    Company,
    PassThrough,
    Individual,
    NonResident,
}

/// Each with its usual name and its others.
pub(super) const BUSINESS_TYPES: [(BusinessType, &str, &str); 5] = [
    (BusinessType::Autonomo, "autonomo", "autónoma/self-employed/freelance/freelancer/sole trader/profesional"),
    (
        BusinessType::Company,
        "company",
        "SL/SLU/SLP/SLL/SA/SAU/cooperativa/cooperative/S. Coop./sociedad/empresa/sociedad limitada/sociedad anónima",
    ),
    (BusinessType::Individual, "individual", "particular/employee/asalariado/pensionista"),
    (BusinessType::NonResident, "non_resident", "no residente"),
    (BusinessType::PassThrough, "pass_through", "CB/comunidad de bienes/atribución de rentas"),
];

/// Where a taxpayer is domiciled, as far as that changes their taxes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Territory {
    Common,
    Basque,
    Navarra,
    Canarias,
    CeutaMelilla,
}

#[derive(Default)]
pub(super) struct Taxpayer {
    pub(super) business: Option<BusinessType>,
    pub(super) traits: Vec<&'static str>,
}

impl Taxpayer {
    pub(super) fn is_described(&self) -> bool {
        self.business.is_some() || !self.traits.is_empty()
    }

    pub(super) fn has_any(&self, traits: &[String]) -> bool {
        traits.iter().any(|name| self.traits.contains(&name.as_str()))
    }

    pub(super) fn may_file(&self, filing: &Filing) -> bool {
        self.is_of_its_type(filing) && !self.has_any(&filing.unless)
    }

    /// The traits on which no filing of this business type depends.
    pub(super) fn irrelevant_traits(&self, forms: &[Form]) -> Vec<&'static str> {
        let filings = forms.iter().flat_map(|form| &form.filings).filter(|filing| self.is_of_its_type(filing));
        let used: Vec<&String> = filings.flat_map(Filing::traits).collect();
        self.traits.iter().copied().filter(|name| !used.iter().any(|used| used == name)).collect()
    }

    fn is_of_its_type(&self, filing: &Filing) -> bool {
        self.business.is_none_or(|business| filing.by.contains(&business))
    }

    /// Whether the filing is a variant, such as a monthly one, that nothing said of this taxpayer points to.
    pub(super) fn finds_unusual(&self, filing: &Filing) -> bool {
        self.is_described() && !filing.only_with.is_empty() && !self.has_any(&filing.only_with)
    }
}

impl BusinessType {
    pub(crate) fn usual_name(text: &str) -> Option<&'static str> {
        Self::called(text).map(|(_, name)| name)
    }

    fn called(text: &str) -> Option<(Self, &'static str)> {
        let typed = key(text);
        let is_named = |name: &str, others: &str| others.split('/').chain([name]).any(|name| key(name) == typed);
        let found = BUSINESS_TYPES.iter().find(|(_, name, others)| is_named(name, others));
        found.map(|(business, name, _)| (*business, *name))
    }

    pub(super) fn parse(text: &str) -> Result<Self> {
        Self::called(text).map(|(business, _)| business).ok_or_else(|| {
            Error::caller(format!(
                "`business_type` \"{}\" is not autonomo, company (sl, sa, cooperativa), individual, non_resident or \
                 pass_through (comunidad de bienes).",
                truncate(text, LONGEST_ECHO)
            ))
        })
    }
}

impl Territory {
    /// From the name of a region or a province, a capital or a postcode, or from "common".
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let code = match key(text).as_str() {
            "common" | "comun" | "commonterritory" | "territoriocomun" | "peninsula" | "mainland" | "spain"
            | "espana" => return Ok(Self::Common),
            "basque" => "PV",
            "ceutamelilla" | "ceutaymelilla" | "ceutaandmelilla" => "CE",
            _ => Region::parse(text).map(|region| region.code).map_err(|_| {
                Error::caller(format!(
                    "`territory` \"{}\" is not known. Give a region, a province or a postcode, or \"common\" for \
                     anywhere but the Basque Country, Navarra, Canarias, Ceuta and Melilla.",
                    truncate(text, LONGEST_ECHO)
                ))
            })?,
        };
        Ok(match code {
            "PV" => Self::Basque,
            "NC" => Self::Navarra,
            "CN" => Self::Canarias,
            "CE" | "ML" => Self::CeutaMelilla,
            _ => Self::Common,
        })
    }
}

/// The usual names of the traits typed, of which one text may hold several.
pub(super) fn parse_traits<'a>(typed: &[String], known: &'a BTreeMap<String, Vec<String>>) -> Result<Vec<&'a str>> {
    let named = |text: &str| {
        let typed = key(text);
        let found = known.iter().find(|(name, others)| others.iter().chain([*name]).any(|name| key(name) == typed));
        found.map(|(name, _)| name.as_str()).ok_or_else(|| {
            let text = truncate(text.trim(), LONGEST_ECHO);
            Error::caller(format!("`traits`: \"{text}\" is not known. The traits are {}.", list(known.keys())))
        })
    };
    typed.iter().flat_map(|text| text.split([',', ';'])).filter(|text| !text.trim().is_empty()).map(named).collect()
}

fn key(text: &str) -> String {
    words(text).concat()
}
