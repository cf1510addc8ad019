//! What is wrong with a record, and what AEAT does about it.

use schemars::JsonSchema;
use serde::Serialize;

use crate::verifactu::data::Validation;

/// The gravest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(in crate::verifactu) enum Effect {
    SubmissionRejected,
    RecordRejected,
    AcceptedWithErrors,
    /// A fault for which no code of AEAT's is known.
    Warning,
}

impl Effect {
    pub(in crate::verifactu) fn of(code: Option<u16>, rules: &Validation) -> Self {
        match code {
            None => Self::Warning,
            Some(code) if rules.errors.submission_rejected.meaning(code).is_some() => Self::SubmissionRejected,
            Some(code) if rules.errors.accepted_with_errors.meaning(code).is_some() => Self::AcceptedWithErrors,
            Some(_) => Self::RecordRejected,
        }
    }
}

pub(super) struct Finding {
    pub(super) code: Option<u16>,
    pub(super) problem: String,
    pub(super) breaks_chain: bool,
}

#[derive(Default)]
pub(super) struct Findings(pub(super) Vec<Finding>);

impl Findings {
    pub(super) fn add(&mut self, code: impl Into<Option<u16>>, problem: impl Into<String>) {
        self.0.push(Finding { code: code.into(), problem: problem.into(), breaks_chain: false });
    }

    pub(super) fn add_if(&mut self, is_wrong: bool, code: u16, problem: &str) {
        if is_wrong {
            self.add(code, problem);
        }
    }

    pub(super) fn add_break(&mut self, code: impl Into<Option<u16>>, problem: impl Into<String>) {
        self.0.push(Finding { code: code.into(), problem: problem.into(), breaks_chain: true });
    }
}
