//! The line of `doctor` that says whether the law has moved under the built-in rules.

use std::time::Duration;

use mcp_common::text::count;
use mcp_common::{Check, Error, Result};

use crate::model::grounds::Grounds;
use crate::model::{holidays, identifiers};
use crate::sources::boe::Amendments;
use crate::tools::ine::rent;
use crate::tools::tax::{calendar, surcharge};
use crate::tools::verifactu;

fn all_grounds() -> Result<impl Iterator<Item = &'static Grounds>> {
    let files = [
        rent::grounds()?,
        surcharge::grounds()?,
        verifactu::grounds()?,
        &holidays::load()?.rests_on,
        calendar::grounds()?,
        identifiers::grounds()?,
    ];
    Ok(files.into_iter().flatten())
}

/// It is `ok` only if every provision was read.
pub(super) async fn check(amendments: Amendments) -> Result<Check> {
    let review = amendments.review(all_grounds()?, Duration::MAX).await;
    let unchanged = format!("{} unchanged since the rules were last checked", count(review.unchanged, "provision"));
    match (review.changes(), review.unread_note()) {
        (Some(changes), _) => Err(Error::operator(format!(
            "{changes}. Read the new text with compare_article, and install a version that follows it."
        ))),
        (None, Some(unread)) => Ok(Check::Skipped(format!("{unchanged}. {unread}"))),
        (None, None) => Ok(Check::Working(unchanged)),
    }
}
