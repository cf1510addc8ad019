//! Whose data a server reads, and what that means for the text that it shows.

use std::borrow::Cow;

use crate::{mask_secrets, text};

/// Whose data a server reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Data {
    /// Published for all: cached on disk, and served stale when its service fails.
    Public,
    /// The operator's own: never on disk, never stale, and with secrets masked.
    Private,
}

/// Strips control characters, and masks secrets in private data.
pub(crate) fn tidy_text(text: &mut String, data: Data) {
    if let Cow::Owned(visible) = text::strip_controls(text) {
        *text = visible;
    }
    if data == Data::Private
        && let Cow::Owned(masked) = mask_secrets(text)
    {
        *text = masked;
    }
}
