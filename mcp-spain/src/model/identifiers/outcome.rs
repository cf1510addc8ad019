//! What a check finds.

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Dni,
    Nie,
    KlmNif,
    CompanyNif,
    SocialSecurity,
    EmployerAccount,
    Iban,
    Ccc,
    CadastralReference,
    EuVat,
    Unknown,
}

impl Kind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Dni => "DNI (a Spanish national's NIF)",
            Self::Nie => "NIE (a foreign individual's NIF)",
            Self::KlmNif => "K, L or M NIF of an individual",
            Self::CompanyNif => "entity NIF (formerly CIF)",
            Self::SocialSecurity => "Social Security number",
            Self::EmployerAccount => "employer's Social Security account",
            Self::Iban => "IBAN",
            Self::Ccc => "bank account number (CCC)",
            Self::CadastralReference => "cadastral reference",
            Self::EuVat => "EU VAT number",
            Self::Unknown => "identifier",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Valid,
    /// What is wrong.
    Invalid(String),
    /// Why nothing can be said either way.
    Unchecked(&'static str),
}

#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) kind: Kind,
    pub(crate) normalized: String,
    pub(crate) verdict: Verdict,
    pub(crate) remarks: Vec<String>,
}

impl Outcome {
    pub(crate) fn new(kind: Kind, normalized: &str, verdict: Verdict) -> Self {
        Self { kind, normalized: normalized.to_owned(), verdict, remarks: Vec::new() }
    }

    pub(super) fn invalid(kind: Kind, normalized: &str, problem: impl Into<String>) -> Self {
        Self::new(kind, normalized, Verdict::Invalid(problem.into()))
    }

    pub(super) fn remark(mut self, remark: impl Into<String>) -> Self {
        self.remarks.push(remark.into());
        self
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.verdict == Verdict::Valid
    }
}

/// A mismatch cannot tell a wrong check character from a slip elsewhere, so the message offers both.
pub(super) fn compare(what: &str, given: &str, expected: &str) -> Verdict {
    if given == expected {
        return Verdict::Valid;
    }
    Verdict::Invalid(format!("the {what} should be {expected}, not {given}, or another character is mistyped"))
}
