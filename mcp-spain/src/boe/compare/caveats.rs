//! What the BOE's editors say that qualifies a change.

use std::ops::Range;

use mcp_common::text::{fold, truncate};

use crate::boe::norm::{Note, NoteKind, Version};

/// A footnote with one of these does more than record an amendment.
const QUALIFYING: [&str; 8] =
    ["efecto", "tengase", "aplica", "vigor", "vigencia", "inconstitucional", "nulidad", "suspen"];
/// A note may go on to quote a whole earlier wording.
const LONGEST_NOTE: usize = 500;

/// The warnings on `paragraphs` of `new`, and the qualifying footnotes that it has gained since `old`.
pub(super) fn caveats(old: Option<&Version>, new: &Version, paragraphs: &Range<usize>) -> Vec<String> {
    let is_shown = |note: &&Note| match note.kind {
        NoteKind::Warning => {
            let is_general = note.after == 0 || note.after == new.paragraphs.len();
            is_general || paragraphs.contains(&(note.after - 1))
        }
        NoteKind::Footnote => {
            let folded = fold(&note.text);
            let is_old = old.is_some_and(|old| old.notes.iter().any(|known| known.text == note.text));
            !is_old && QUALIFYING.iter().any(|word| folded.contains(word))
        }
    };
    new.notes.iter().filter(is_shown).map(|note| truncate(&note.text, LONGEST_NOTE).into_owned()).collect()
}
