//! Tells a secret from what else follows its name: the cause of an error, a path, a count or an object's name.

use regex::regex;

use super::named::{Link, Mention};
use super::value::{Value, looks_random};
use super::{is_among, names};

/// These say that there is no secret, which is often the fault.
const NO_VALUE: &str = "<nil> <redacted> empty false filtered nil no none null redacted true undefined yes";
/// How the cause of an error begins.
const CAUSES: &str = "a access already an authentication bad blank can't canceled cancelled cannot connection context \
    correct could couldn't deadline denied dial disabled does enabled eof error exception expired failed failure \
    flag forbidden found i/o illegal incorrect insufficient invalid is malformed mandatory mismatch missing must not \
    oauth2 ok open optional or permission read refused rejected request required revoked rpc set signature stat success \
    the timed timeout tls token too unable unauthenticated unauthorized unavailable unexpected unknown unset \
    unsupported valid verification wrong x509";
/// The usual ends of the names of Kubernetes's Secret objects.
const OBJECT_NAME_ENDS: [&str; 4] = ["-tls", "-cert", "-certs", "-ca"];

/// `rest` is the text after the value.
pub(super) fn is_harmless(mention: &Mention, link: Link, value: &Value, rest: &str) -> bool {
    let said = value.text;
    let is_path = regex!(r"(?-u)^(?:/(?:app|config|data|etc|home|mnt|opt|root|run|srv|tmp|usr|var)(?:/|$)|[A-Z]:\\)");
    let is_folder = is_among(mention.name, "pwd oldpwd") && said.starts_with('/') && !mention.before.ends_with(';');
    let is_test_result = mention.name.eq_ignore_ascii_case("pass")
        && (mention.before.ends_with("--- ") || said.len() < 4 && said.bytes().all(|byte| byte.is_ascii_digit()));
    if is_among(said, NO_VALUE) || is_path.is_match(said) || is_folder || is_test_result {
        return true;
    }
    if mention.name.eq_ignore_ascii_case("secret") && is_object_name(mention.before, said, rest) {
        return true;
    }
    match link {
        Link::Sentence if is_refusal(mention.before) => true,
        _ if value.is_quoted => false,
        Link::Assigned => mention.after.starts_with(' ') && mention.name.starts_with('-') && is_among(said, CAUSES),
        // The end of a path or URL, as in "open /run/token: …".
        Link::Colon if mention.before.ends_with('/') => !looks_random(said) || is_cause(said, rest),
        Link::Colon => is_cause(said, rest) || follows_a_failure(mention.before) && is_prose(said, rest),
        Link::Sentence => is_cause(said, rest) || !is_handed_out(mention, said, rest),
        Link::Adjacent => is_cause(said, rest),
    }
}

/// A word of an error, an HTTP status, or a code such as `AccessDenied`, `invalid_grant` or `ECONNREFUSED`.
fn is_cause(said: &str, rest: &str) -> bool {
    let is_code = || {
        said.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_.".contains(&byte))
            && (said.starts_with("NoCredential")
                || names::words(said)
                    .iter()
                    .any(|word| word.len() > 4 && is_among(word, CAUSES) && !is_among(word, "token access")))
    };
    is_among(said.trim_end_matches(['!', '?']), CAUSES)
        || regex!(r"(?-u)^(?:[45]\d\d|HTTP/[\d.]+|E(?:ACCES|CONN[A-Z]+|NO[A-Z]+|PERM|TIMEDOUT|AI_AGAIN))$")
            .is_match(said)
        || is_code()
        || said.eq_ignore_ascii_case("http") && rest.starts_with(' ')
}

/// As in "failed to fetch the access token: …", but not "failed to log in with password: …".
fn follows_a_failure(before: &str) -> bool {
    regex!(r"(?i-u)(?:(?:failed|unable) to|cannot|can't|could not|couldn't|error(?: while)?) (?:[a-z0-9]+ ){1,4}$")
        .is_match(before)
        && !regex!(r"(?i-u)\b(?:with|using) (?:[a-z]+ )?$").is_match(before)
}

fn is_prose(said: &str, rest: &str) -> bool {
    let goes_on = rest.starts_with(": ") || rest.strip_prefix(' ').is_some_and(|rest| !rest.is_empty());
    goes_on && !looks_random(said) && said.bytes().all(|byte| byte.is_ascii_alphabetic() || b"/-".contains(&byte))
}

/// "Invalid password for user: ana1" names who tried.
fn is_refusal(before: &str) -> bool {
    regex!(r"(?i-u)\b(?:bad|failed|incorrect|invalid|wrong)(?: [a-z]+){0,3} $").is_match(before)
}

/// "The password is weak" hands out nothing. "The default password is changeme" does.
fn is_handed_out(mention: &Mention, said: &str, rest: &str) -> bool {
    let is_word = regex!(r"^\p{Lu}?[\p{Ll}'-]*$|^\p{Lu}*$|^[0-9.]{1,3}[a-z]*$").is_match(said);
    let is_announced =
        regex!(r"(?i-u)\b(?:admin|default|generated|initial|new|root|temporary|your) $").is_match(mention.before);
    let is_last = rest.trim_start_matches(['.', ' ']).chars().next().is_none_or(|c| "\n\"".contains(c));
    let is_adjective = said.ends_with("ed") || said.ends_with("ing") || is_among(said, "long short weak");
    !is_word || is_announced && is_last && !is_adjective
}

/// A label `secret` names an object. A program prints its real secret in the same form, so the form is not enough.
fn is_object_name(before: &str, name: &str, rest: &str) -> bool {
    let is_of_kubernetes = || regex!(r"\bkube_[a-z_]+\{[^}]*$").is_match(before);
    let is_absent = || regex!(r"(?-u)^ (?:not found|does not exist|already exists)").is_match(rest);
    name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"-./".contains(&byte))
        && (OBJECT_NAME_ENDS.iter().any(|end| name.ends_with(end)) || is_of_kubernetes() || is_absent())
}
