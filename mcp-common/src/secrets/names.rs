//! Tells from a name, such as `DB_PASSWORD` or `accessToken`, whether its value is a secret.

use super::is_among;

/// Every name of a secret holds one of these.
pub(super) const CLUES: &str = "pass pw psk secret token key cookie sig credential auth sess contraseña";

/// These count at the end of a longer word too, as in `PGPASSWORD`.
const ENDINGS: &str = "password passwd passphrase passwort passcode contraseña secret token credential credentials \
    cookie authorization sessid sessionid";
const WHOLE_WORDS: &str = "pass pw pwd oldpwd psk requirepass masterauth sshpass bindpw rootpw dbpass";
/// What makes a key a secret one.
const KINDS_OF_KEY: &str = "access account admin api app application auth client deploy encryption hmac jwt licence \
    license master pass preshared priv private recovery secret server session shared signing stream subscription unseal";
/// Keys that name something, and open nothing.
const OPEN_KEYS: &str = "cache dedup foreign group idempotency issue label lock object partition primary project pub \
    public routing row s3 shard site sort unique";
/// These may follow the name of a secret, and it is still one.
const VARIANTS: &str = "again b64 base base64 confirm confirmation data hash hex new old plain raw repeat string value";
/// These make it the name of a fact about a secret.
const FACTS: &str = "at count dir endpoint expires expiry file fingerprint id length method name path ref time total \
    ttl type uri url user username uuid version";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Secrecy {
    Always,
    /// As with `stripe_key`: only a value that looks generated.
    IfRandom,
}

/// `DB_PASSWORD1` gives DB and PASSWORD, and `APIKey` gives API and Key.
pub(super) fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for part in name.split(|c: char| !c.is_alphanumeric()) {
        let bytes = part.as_bytes();
        let begins_word = |&at: &usize| {
            let goes_on_in_lower_case = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
            bytes[at].is_ascii_uppercase() && (!bytes[at - 1].is_ascii_uppercase() || goes_on_in_lower_case)
        };
        let mut start = 0;
        for end in (1..part.len()).filter(begins_word).chain([part.len()]) {
            words.push(&part[start..end]);
            start = end;
        }
    }
    words.retain(|word| !word.bytes().all(|byte| byte.is_ascii_digit()));
    words
}

fn strip_ending<'a>(word: &'a str, ending: &str) -> Option<&'a str> {
    let (start, end) = word.split_at_checked(word.len().checked_sub(ending.len())?)?;
    end.eq_ignore_ascii_case(ending).then_some(start)
}

fn means_secret(word: &str) -> bool {
    let word = word.trim_end_matches(|c: char| c.is_ascii_digit());
    is_among(word, WHOLE_WORDS)
        || ENDINGS.split(' ').any(|ending| strip_ending(word, ending).is_some())
        || strip_ending(word, "key").is_some_and(|kind| is_among(kind, KINDS_OF_KEY))
}

/// `before` is the text that leads up to the name.
pub(super) fn secrecy(name: &str, before: &str) -> Option<Secrecy> {
    let mut words = words(name);
    while words.last().is_some_and(|last| is_among(last, VARIANTS)) {
        words.pop();
    }
    let (&last, earlier) = words.split_last()?;
    let is_parameter = earlier.is_empty() && before.ends_with(['?', '&']);
    // "API key" is one name.
    let previous = earlier.last().copied().or_else(|| before.strip_suffix(' ')?.rsplit([' ', '"', '\'']).next());
    let follows = |list| previous.is_some_and(|previous| is_among(previous, list));
    let is_always = match last.trim_end_matches(|c: char| c.is_ascii_digit()).to_ascii_lowercase().as_str() {
        "key" | "keys" if follows(OPEN_KEYS) => return None,
        "key" | "keys" if earlier.is_empty() && !is_parameter && !follows(KINDS_OF_KEY) => return None,
        "key" => is_parameter || follows(KINDS_OF_KEY) || !name.contains(|c: char| c.is_lowercase()),
        "sig" | "session" if !is_parameter => return None,
        "auth" => is_parameter || !earlier.is_empty() || name.starts_with('_') || before.ends_with('"'),
        "sig" | "signature" if is_parameter => true,
        "id" if follows("sess session") && !earlier.is_empty() => true,
        "session" | "signature" | "keys" | "passwords" | "tokens" => false,
        _ if means_secret(last) => true,
        _ if !is_among(last, FACTS) && earlier.iter().copied().any(means_secret) => false,
        _ => return None,
    };
    Some(if is_always { Secrecy::Always } else { Secrecy::IfRandom })
}
