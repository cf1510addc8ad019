//! The provisions that a built-in rule rests on, and what has become of them since it was checked.

use jiff::civil::Date;
use mcp_common::text::{list, some_of};
use serde::Deserialize;

const MOST_NAMED: usize = 5;

/// The provisions of one norm that one rule rests on.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LegalBasis {
    /// Such as "the late-filing surcharge".
    pub(crate) rule: String,
    /// Such as "LGT".
    pub(crate) law: String,
    /// The norm's id at the BOE.
    pub(crate) id: String,
    /// Each as `get_article` takes it. With none, the rule rests on the whole norm.
    #[serde(default)]
    pub(crate) places: Vec<String>,
    /// That of the data file.
    #[serde(skip)]
    pub(crate) checked_on: Date,
}

/// Something that happened to a provision after its rule was checked.
pub(crate) enum Change {
    Amended {
        act: String,
        published: Date,
    },
    /// Repealed, annulled or removed.
    Ended,
}

/// What the BOE says of some rules' provisions.
#[derive(Default)]
pub(crate) struct Review {
    changes: Vec<String>,
    /// Each provision that could not be judged, and why.
    unread: Vec<(String, String)>,
    pub(crate) unchanged: usize,
}

impl Review {
    /// `place` is `None` for the whole norm. An error is a sentence that says why nothing is known.
    pub(crate) fn record(&mut self, basis: &LegalBasis, place: Option<&str>, outcome: Result<Option<Change>, String>) {
        let LegalBasis { rule, law, checked_on, .. } = basis;
        let name = place.map_or_else(|| law.clone(), |place| format!("{law} {place}"));
        let what = match outcome {
            Ok(None) => return self.unchanged += 1,
            Err(why) => return self.unread.push((name, why)),
            Ok(Some(Change::Ended)) => "was repealed or annulled".to_owned(),
            Ok(Some(Change::Amended { act, published })) => format!("was amended on {published} by {act}"),
        };
        self.changes.push(format!("{name} {what} (the rule on {rule} was last checked on {checked_on})"));
    }

    pub(crate) fn changes(&self) -> Option<String> {
        (!self.changes.is_empty()).then(|| list(&self.changes))
    }

    pub(crate) fn unread_note(&self) -> Option<String> {
        let (first, why) = self.unread.first()?;
        let names = some_of(self.unread.iter().map(|(name, _)| name), MOST_NAMED);
        let is_one_cause = self.unread.iter().all(|(_, other)| other == why);
        let whose = if is_one_cause { String::new() } else { format!("For {first}: ") };
        Some(format!("Not checked for amendments: {names}. {whose}{why}"))
    }
}
