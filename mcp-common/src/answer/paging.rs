//! Cuts an answer's one open-ended list into pages.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::envelope::Envelope;
use super::{Answer, fit};
use crate::call::{Call, Cursor};
use crate::{Error, Result};

/// The size of a usual answer.
const USUAL_CHARS: usize = 3000;
/// Kept free for the cursor and the note about it.
const PAGING_CHARS: usize = 190;
/// A page has this many rows even if that makes it larger than usual.
const FEWEST_ROWS: usize = 3;

/// The arguments `limit` and `cursor`. Add them to a tool's own with `#[serde(flatten)]`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
pub struct Paging {
    /// Most rows to return.
    #[schemars(range(min = 1))]
    limit: Option<usize>,
    /// `next_cursor` of the page before.
    #[expect(dead_code, reason = "the guard reads it before the tool runs")]
    cursor: Option<String>,
    #[serde(skip)]
    most_rows: Option<usize>,
}

impl Paging {
    /// The `limit` that the caller gave.
    pub fn limit(&self) -> Option<usize> {
        self.limit
    }

    /// For rows that are costly to make: a page holds no more than `rows`, whatever the caller's `limit`.
    #[must_use]
    pub fn at_most(&self, rows: usize) -> Self {
        Self { most_rows: Some(rows), ..self.clone() }
    }

    /// The rows, of `total`, that this page can hold.
    pub fn range(&self, total: usize) -> Range<usize> {
        let start = self.offset().min(total);
        start..start + [self.limit, self.most_rows].into_iter().flatten().fold(total - start, usize::min)
    }

    /// How many rows earlier pages have shown.
    pub fn offset(&self) -> usize {
        Call::current().cursor.offset as usize
    }
}

impl<T: Serialize> Answer<T> {
    /// Keeps one page of `rows`: as many as fit a usual answer, or up to the caller's `limit`.
    pub fn paged<R>(self, paging: &Paging, rows: impl Fn(&mut T) -> &mut Vec<R>) -> Result<Self> {
        self.page(paging, paging.limit.map_or(USUAL_CHARS, |_| usize::MAX), rows)
    }

    /// The same for what is read whole, such as an article: a page may fill `max_answer_chars`.
    pub fn paged_whole<R>(self, paging: &Paging, rows: impl Fn(&mut T) -> &mut Vec<R>) -> Result<Self> {
        self.page(paging, usize::MAX, rows)
    }

    fn page<R>(mut self, paging: &Paging, wanted_chars: usize, rows: impl Fn(&mut T) -> &mut Vec<R>) -> Result<Self> {
        let call = Call::current();
        let mut rest = std::mem::take(rows(&mut self.data));
        let (total, start) = (rest.len(), paging.offset());
        if start > 0 && start >= total {
            return Err(Error::caller(format!(
                "`cursor` is past the end: there are now {total} rows. Leave it out to start again."
            )));
        }
        rest.drain(..start);
        rest.truncate(paging.range(total).len());

        let most = rest.len();
        let shown = largest_that_fits(most, &mut |count| {
            rows(&mut self.data).extend(rest.drain(..count));
            let chars = self.to_json(&call).map(|json| fit::chars(&json));
            rest.splice(..0, rows(&mut self.data).drain(..));
            let budget = if count <= FEWEST_ROWS { usize::MAX } else { wanted_chars };
            Ok(chars? + PAGING_CHARS <= budget.min(call.max_answer_chars))
        })?;
        rest.truncate(shown);
        *rows(&mut self.data) = rest;

        self.envelope.mark_page(start..start + shown, total, call.cursor)?;
        Ok(self)
    }
}

impl Envelope {
    fn mark_page(&mut self, Range { start, end }: Range<usize>, total: usize, mut next: Cursor) -> Result<()> {
        if end < total {
            next.offset = u32::try_from(end).map_err(Error::internal)?;
            next.now = self.as_of.unwrap_or(next.now);
            self.next_cursor = Some(next.encode());
            let (first, left) = (start + 1, total - end);
            self.notes.push(format!(
                "Rows {first} to {end} of {total}; {left} more with the same arguments and `cursor` set to `next_cursor`."
            ));
        } else if start > 0 {
            self.notes.push(format!("Rows {} to {end} of {total}: the last page.", start + 1));
        }
        Ok(())
    }
}

/// The largest count up to `most` that fits, and at least one. It doubles before it halves, so the
/// work depends on the size of a page and not on that of the list.
fn largest_that_fits(most: usize, fits: &mut dyn FnMut(usize) -> Result<bool>) -> Result<usize> {
    let (mut good, mut bad) = (most.min(1), most + 1);
    while good + 1 < bad {
        let count = if bad > most { (good * 2).max(16).min(most) } else { good.midpoint(bad) };
        if fits(count)? { good = count } else { bad = count }
    }
    Ok(good)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::{Value, json};

    use super::*;
    use crate::config::ServerSettings;
    use crate::{Data, Table};

    #[derive(Serialize)]
    struct Row {
        index: usize,
        text: String,
    }

    #[derive(Serialize)]
    struct Rows {
        found: Table<Row>,
    }

    fn page(widths: &[usize], limit: Option<usize>, cursor: Option<&Value>) -> Value {
        let arguments = cursor.map_or(json!({}), |cursor| json!({"cursor": cursor}));
        let cursor = Cursor::of_call("rows", arguments.as_object().unwrap()).unwrap();
        let call = Arc::new(Call::new(&ServerSettings::default(), Data::Public, cursor));
        let found = widths.iter().enumerate().map(|(index, width)| Row { index, text: "ñ".repeat(*width) }).collect();
        let work = call.clone().scope(async {
            let paging = Paging { limit, ..Paging::default() };
            Answer::told(["A.", "B.", "C.", "D."].map(String::from).into(), Rows { found })
                .paged(&paging, |data| &mut data.found)
                .unwrap()
                .to_json(&call)
                .unwrap()
        });
        futures_util::FutureExt::now_or_never(work).unwrap()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn pages_hold_every_row_once_and_keep_their_size(
            widths in prop::collection::vec(0..400_usize, 1..120),
            limit in prop::option::of(1..200_usize),
        ) {
            let (mut seen, mut cursor) = (Vec::new(), None);
            loop {
                let answer = page(&widths, limit, cursor.as_ref());
                let rows = answer["found"]["rows"].as_array().unwrap();
                prop_assert_eq!(&answer["summary"], "A. B. C.");
                prop_assert_eq!(&answer["details"], &if seen.is_empty() { json!(["D."]) } else { Value::Null });
                prop_assert!(rows.len() <= limit.unwrap_or(usize::MAX));
                prop_assert!(fit::chars(&answer) <= limit.map_or(USUAL_CHARS, |_| 16_000));
                seen.extend(rows.iter().map(|row| row[0].as_u64().unwrap()));
                cursor = answer.get("next_cursor").cloned();
                if cursor.is_none() {
                    break;
                }
            }
            prop_assert!(seen.into_iter().eq(0..widths.len() as u64));
        }
    }
}
