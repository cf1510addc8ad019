//! The credentials that a service is sent, and their removal from what it says back.

use std::borrow::Cow;
use std::cmp::Reverse;

use bytes::Bytes;
use url::form_urlencoded;

use crate::secrets::MASK;

/// Masking a shorter value would garble ordinary words.
const SHORTEST: usize = 4;
/// From this length on, letters mixed with other characters are no ordinary word or number.
const SHORTEST_MIXED: usize = 6;
/// From this length on, nothing is.
const SHORTEST_PLAIN: usize = 16;

#[derive(Clone, Default)]
pub(super) struct Credentials {
    /// Each as it was configured and as a service may escape it, longest first. True if it can be removed from data too.
    spellings: Vec<(String, bool)>,
}

impl Credentials {
    pub(super) fn add(&mut self, secret: &str) {
        let is_mixed = secret.contains(char::is_alphabetic) && !secret.chars().all(char::is_alphabetic);
        self.add_spellings(secret, secret.len() >= if is_mixed { SHORTEST_MIXED } else { SHORTEST_PLAIN });
    }

    /// A header or parameter that may be a credential, or a tenant's name that the data is full of.
    pub(super) fn add_setting(&mut self, name: &str, value: &str) {
        let name = name.to_lowercase();
        if ["auth", "key", "token", "secret", "cookie", "pass", "credential", "jwt", "sig"]
            .iter()
            .any(|word| name.contains(word))
        {
            // Without its scheme word or its cookie's name too.
            self.add(value.rsplit(' ').next().unwrap_or(value));
            self.add(value.split_once('=').map_or("", |(_, cookie)| cookie));
            self.add(value);
        } else {
            self.add_spellings(value, false);
        }
    }

    fn add_spellings(&mut self, secret: &str, is_distinctive: bool) {
        if secret.len() < SHORTEST {
            return;
        }
        let quoted = serde_json::Value::from(secret).to_string();
        let json = &quoted[1..quoted.len() - 1];
        let go_json = json.replace('&', r"\u0026").replace('<', r"\u003c").replace('>', r"\u003e");
        let in_url: String = form_urlencoded::byte_serialize(secret.as_bytes()).collect();
        let spellings =
            [secret.to_owned(), json.to_owned(), json.replace('/', r"\/"), go_json, in_url.replace('+', "%20"), in_url];
        self.spellings.extend(spellings.map(|spelling| (spelling, is_distinctive)));
        self.spellings
            .sort_by_key(|(spelling, is_distinctive)| (Reverse(spelling.len()), spelling.clone(), !is_distinctive));
        self.spellings.dedup_by(|a, b| a.0 == b.0);
    }

    /// For what a service says of itself: an error or a warning.
    pub(super) fn removed_from_message<'a>(&self, message: &'a str) -> Cow<'a, str> {
        self.removed(message, |_| true)
    }

    /// A password such as "admin" stays, since removing that word would change the data.
    pub(super) fn removed_from_body(&self, body: Bytes) -> Bytes {
        let text = self.spellings.first().and_then(|_| str::from_utf8(&body).ok());
        match text.map(|text| self.removed(text, |is_distinctive| is_distinctive)) {
            Some(Cow::Owned(clean)) => clean.into(),
            _ => body,
        }
    }

    fn removed<'a>(&self, text: &'a str, is_wanted: impl Fn(bool) -> bool) -> Cow<'a, str> {
        let wanted = self.spellings.iter().filter(|(_, is_distinctive)| is_wanted(*is_distinctive));
        wanted.fold(
            text.into(),
            |text, (secret, _)| if text.contains(secret) { text.replace(secret, MASK).into() } else { text },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_credential_leaves_the_data_unless_it_is_an_ordinary_word() {
        let mut credentials = Credentials::default();
        credentials.add("a/b&c d1");
        credentials.add("admin");
        credentials.add_setting("X-Scope-OrgID", "team-42");
        credentials.add_setting("Authorization", "Token t0ps3cret");
        let body = r"a\/b&c d1 a/b\u0026c d1 a%2Fb%26c+d1 t0ps3cret admin team-42";
        assert_eq!(credentials.removed_from_body(body.into()), "*** *** *** *** admin team-42");
        assert_eq!(credentials.removed_from_message(body), "*** *** *** *** *** ***");
    }
}
