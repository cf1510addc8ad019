//! What came of a request to a site.

use jiff::Timestamp;
use url::{Position, Url};

/// For a site that is up, the first certificate to expire on the way to it.
pub(crate) type Visit = Result<Option<Expiry>, Down>;

pub(crate) struct Expiry {
    pub at: Timestamp,
    pub host: String,
}

pub(crate) struct Down {
    pub cause: String,
    pub since: Option<Timestamp>,
}

impl Down {
    pub(crate) fn because(cause: String) -> Self {
        Self { cause, since: None }
    }
}

/// Without its credentials, query and fragment.
pub(crate) fn shown(url: &Url) -> String {
    format!("{}://{}", url.scheme(), url[Position::BeforeHost..Position::AfterPath].trim_end_matches('/'))
}
