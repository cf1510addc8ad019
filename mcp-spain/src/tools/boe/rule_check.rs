//! The line of `doctor` that says whether the provisions behind the built-in rules have been amended.

use std::time::Duration;

use mcp_common::text::count;
use mcp_common::{Check, Error, Result};

use crate::model::legal_basis::LegalBasis;
use crate::model::{figures, holidays, identifiers};
use crate::sources::boe::Amendments;
use crate::tools::ine::rent;
use crate::tools::tax::{calendar, deadline, severance, surcharge};
use crate::tools::verifactu;

fn all_legal_bases() -> Result<impl Iterator<Item = &'static LegalBasis>> {
    let files = [
        rent::legal_basis()?,
        surcharge::legal_basis()?,
        verifactu::legal_basis()?,
        &holidays::load()?.rests_on,
        calendar::legal_basis()?,
        identifiers::legal_basis()?,
        &figures::load()?.rests_on,
        severance::legal_basis()?,
        deadline::legal_basis()?,
    ];
    Ok(files.into_iter().flatten())
}

/// It is `ok` only if every provision was read.
pub(super) async fn check(amendments: Amendments) -> Result<Check> {
    let review = amendments.review(all_legal_bases()?, Duration::MAX).await;
    let unchanged = format!("{} unchanged since the rules were last checked", count(review.unchanged, "provision"));
    match (review.changes(), review.unread_note()) {
        (Some(changes), _) => Err(Error::operator(format!(
            "{changes}. Read the new text with compare_article, and install a version that follows it."
        ))),
        (None, Some(unread)) => Ok(Check::Skipped(format!("{unchanged}. {unread}"))),
        (None, None) => Ok(Check::Working(unchanged)),
    }
}
