//! What is wrong with a record, and what AEAT does about it.

use schemars::JsonSchema;
use serde::Serialize;

use crate::tools::verifactu::data::Validation;

/// The gravest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(in crate::tools::verifactu) enum Effect {
    SubmissionRejected,
    RecordRejected,
    AcceptedWithErrors,
    /// A fault for which no code of AEAT's is known.
    Warning,
}

impl Effect {
    pub(in crate::tools::verifactu) fn of(code: Option<u16>, rules: &Validation) -> Self {
        match code {
            None => Self::Warning,
            Some(code) if rules.errors.submission_rejected.meaning(code).is_some() => Self::SubmissionRejected,
            Some(code) if rules.errors.accepted_with_errors.meaning(code).is_some() => Self::AcceptedWithErrors,
            Some(_) => Self::RecordRejected,
        }
    }
}

/// The kind of check that a finding fails.
#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Check {
    /// AEAT's XML schemas.
    Schema,
    /// A form that AEAT requires beyond its schemas, such as a day that exists.
    Format,
    /// A NIF or a foreign identifier.
    Identity,
    /// AEAT's rules on how fields go together.
    Business,
    /// A hash, or a link between records.
    Chain,
}

pub(super) struct Finding {
    pub(super) code: Option<u16>,
    pub(super) check: Check,
    pub(super) problem: String,
}

impl Finding {
    /// What AEAT does with the record. Of one that it asked for, it keeps what breaks only a business rule.
    pub(super) fn effect(&self, rules: &Validation, is_on_request: bool) -> Effect {
        match Effect::of(self.code, rules) {
            Effect::RecordRejected if is_on_request && self.check == Check::Business => Effect::AcceptedWithErrors,
            effect => effect,
        }
    }
}

/// Those of one record, or of the submissions' headers.
#[derive(Default)]
pub(super) struct Findings(pub(super) Vec<Finding>);

impl Findings {
    /// Beyond this many, only the first of each code is kept, so that junk costs little memory and hides nothing graver.
    pub(super) const MOST: usize = 50;

    pub(super) fn is_full(&self) -> bool {
        self.0.len() >= Self::MOST
    }

    pub(super) fn add_as(&mut self, check: Check, code: impl Into<Option<u16>>, problem: impl Into<String>) {
        let code = code.into();
        if !self.is_full() || self.0.iter().all(|kept| kept.code != code) {
            self.0.push(Finding { code, check, problem: problem.into() });
        }
    }

    /// For a business rule.
    pub(super) fn add(&mut self, code: impl Into<Option<u16>>, problem: impl Into<String>) {
        self.add_as(Check::Business, code, problem);
    }

    pub(super) fn add_if(&mut self, is_wrong: bool, code: u16, problem: &str) {
        if is_wrong {
            self.add(code, problem);
        }
    }

    pub(super) fn add_break(&mut self, code: impl Into<Option<u16>>, problem: impl Into<String>) {
        self.add_as(Check::Chain, code, problem);
    }
}
