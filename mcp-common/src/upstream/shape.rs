//! Checks on a reply that a lenient parser would take for "nothing there".

use super::Reply;
use crate::Result;

/// Enough to pass an XML declaration.
const OPENING_BYTES: usize = 256;

impl Reply {
    /// For a reply that is not JSON: fails if it is empty, or a web page.
    pub fn require_content(&self) -> Result<()> {
        let body = self.body.trim_ascii_start();
        let opening = String::from_utf8_lossy(&body[..body.len().min(OPENING_BYTES)]).to_lowercase();
        if body.is_empty() {
            Err(self.error("sent an empty reply."))
        } else if opening.contains("<html") || opening.contains("<!doctype html") {
            Err(self.error("sent a web page in place of data: perhaps an error page, or its `url` is wrong."))
        } else {
            Ok(())
        }
    }

    /// Fails unless each JSON key is somewhere in the reply. One record may lack it, but all do only in a new format.
    pub fn require_keys(&self, keys: &[&str]) -> Result<()> {
        let text = self.text()?;
        match keys.iter().find(|key| !text.contains(&format!("\"{key}\""))) {
            Some(key) => Err(self.error(format!("sent a reply of an unexpected shape, with no `{key}`."))),
            None => Ok(()),
        }
    }
}
