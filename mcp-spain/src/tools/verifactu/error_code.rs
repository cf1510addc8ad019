//! What an error code in AEAT's reply means.

use jiff::civil::Date;
use mcp_common::{Answer, Error, Result, Source};

use super::data::Verifactu;
use super::records::Effect;
use super::scope::Obligation;
use crate::model::data_file::Rules;

pub(super) fn explain(code: u16, rules: &Rules<Verifactu>, today: Date) -> Result<Answer<Obligation>> {
    let (errors, effect) = (&rules.validation.errors, Effect::of(Some(code), &rules.validation));
    let (codes, outcome) = match effect {
        Effect::SubmissionRejected => (&errors.submission_rejected, "rejects the whole submission"),
        Effect::AcceptedWithErrors => (&errors.accepted_with_errors, "keeps the record, which must then be corrected"),
        Effect::RecordRejected | Effect::Warning => {
            (&errors.record_rejected, "rejects the record, or the whole submission if the fault is in its header")
        }
    };
    let meaning = codes.meaning(code).ok_or_else(|| {
        Error::caller(format!(
            "`error_code`: {code} is not in AEAT's list of Verifactu errors as of {}.",
            rules.checked_on
        ))
    })?;
    let summary = format!("Verifactu error {code}: {meaning}. AEAT {outcome}.");
    Ok(Answer::new(summary, Obligation::for_error(effect, rules.checked_on))
        .note("This is a paraphrase, not AEAT's wording. verify_invoice_records checks the XML that was sent.")
        .notes(rules.stale_note(today))
        .source(Source::new("AEAT's list of Verifactu errors (errores.properties)")))
}
