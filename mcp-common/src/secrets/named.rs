//! Finds the values of secrets' names: `password=x`, `"token": "x"`, `--secret x`, "your password is x".

use std::sync::LazyLock;

use regex::regex;

use super::names::{self, Secrecy};
use super::value::{Setting, Value, looks_random};
use super::{Clues, Span, causes, is_among};

/// A name is judged by this many bytes on either side, so that a long line of names takes linear time.
const CONTEXT: usize = 300;
/// These stay visible before a credential. Any other word there may be the credential itself.
const SCHEMES: &str = "api-key apikey aws4-hmac-sha256 basic bearer bot digest geniekey jwt key negotiate ntlm oauth \
    splunk ssws token";

/// How a value follows its name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Link {
    /// `=`, or a flag's space.
    Assigned,
    /// A colon, which also leads to the cause of an error.
    Colon,
    /// "is", "was set to".
    Sentence,
    /// Only a space.
    Adjacent,
}

/// A name, and the text around it.
pub(super) struct Mention<'a> {
    pub(super) before: &'a str,
    pub(super) name: &'a str,
    pub(super) after: &'a str,
}

pub(super) fn find(text: &str, spans: &mut Vec<Span>) {
    static CLUES: LazyLock<Clues> = LazyLock::new(|| Clues::new(names::CLUES.split(' '), true));
    let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.');
    let mut read = 0;
    for clue in CLUES.within(text) {
        if clue.start() < read {
            continue;
        }
        let start = read + text[read..clue.start()].trim_end_matches(is_in_name).len();
        read = text.len() - text[clue.end()..].trim_start_matches(is_in_name).len();
        let (before, name) =
            without_escape(&text[text.ceil_char_boundary(start.saturating_sub(CONTEXT))..read], read - start);
        let near = &text[..text.floor_char_boundary(read + CONTEXT)];
        let mention = Mention { before, name, after: &near[read..] };
        if let Some(secrecy) = names::secrecy(name, before)
            && let Some((link, length)) = mention.link()
            && let Some(value) = mention.value(near, read + length, link)
            && (secrecy == Secrecy::Always && link != Link::Adjacent || looks_random(value.text))
            && !causes::is_harmless(&mention, link, &value, &near[value.span.end..])
            && let Some(whole) = mention.value(text, read + length, link)
        {
            read = whole.span.end;
            spans.push(whole.span);
        }
    }
}

/// Splits the last `length` bytes off as the name, less the end of an escape such as `%3F` or `\n` that leads it.
fn without_escape(text: &str, length: usize) -> (&str, &str) {
    let (before, name) = text.split_at(text.len() - length);
    match (before.chars().next_back(), name.split_at_checked(2)) {
        (Some('%'), Some(("3F" | "3f" | "26", name))) => ("?", name),
        (Some('%'), Some(("22", name))) => ("\"", name),
        (Some('%'), Some((code, name))) if code.starts_with(|c: char| c.is_ascii_digit()) => (" ", name),
        (Some('\\'), _) if name.starts_with("u0026") => ("&", &name[5..]),
        (Some('\\'), _) if name.starts_with(['n', 't']) => (" ", &name[1..]),
        _ => (before, name),
    }
}

impl Mention<'_> {
    /// The link to a value, and its length.
    fn link(&self) -> Option<(Link, usize)> {
        let assigned = regex!(
            r#"(?xi-u)^(?: (?<closed> (?: \] | %5D | \\*["'`] | %22 | &quot; | \\u0022 | \\x22 ){1,3} )?
                [\ \t]{0,40} (?: => | := | = | %3D | \\u003d | (?<colon> : | %3A ) ) (?: [\ \t]{0,40} | %20 ) )"#
        );
        // As in {"name": "DB_PASSWORD", "value": "x"}.
        let paired = regex!(r#"(?i-u)^\\*["']?,?\s{0,40}\\*["']?value\\*["']?\s?[:=]\s?"#);
        let listed = regex!(r#"(?-u)^\\*["'], ?"#);
        let sentence = regex!(
            r"(?xi-u)^\ (?: (?:for|of)\ (?:[!-~]+\ ){1,5}? )? (?: (?:is|was|has\ been|will\ be)\ )?
                (?: (?:set|reset|changed|updated)\ to:? | (?:provided|generated|created)(?:\ [!-~]+){0,5}?:
                  | is\ now:? | is:? | will\ be | for(?:\ [!-~]+){1,4}?: )\ {1,8}"
        );
        let after = self.after;
        if let Some(found) = assigned.captures(after) {
            let (length, is_closed) = (found.get_match().end(), found.name("closed").is_some());
            let rest = &after[length..];
            // `token=~"a"` and `token == 1` compare, `token::new` is a path, and `"Password:" next` ends a string.
            let is_operator = regex!(r#"(?-u)^(?:~["']|= |:)"#).is_match(rest);
            let ends_string = !is_closed && regex!(r#"(?-u)^\\*["'](?:$|[\s}]|,\\*["' ])"#).is_match(rest);
            // In `password= user=ana` the value is empty.
            let is_empty = after.starts_with("= ") && regex!(r"(?-u)^\w{1,30}=(?u:[^=\s])").is_match(rest);
            let link = if found.name("colon").is_some() { Link::Colon } else { Link::Assigned };
            return (!is_operator && !ends_string && !is_empty).then_some((link, length));
        }
        let is_flag = self.name.starts_with('-') || is_among(self.name, "requirepass masterauth bindpw rootpw");
        let is_in_tuple = || regex!(r#"(?-u)\(b?\\*["']$"#).is_match(self.before);
        if let Some(found) = paired.find(after).or_else(|| listed.find(after).filter(|_| is_flag || is_in_tuple())) {
            return Some((Link::Assigned, found.end()));
        }
        let rest = after.strip_prefix(' ')?.trim_start_matches(' ');
        let spaces = after.len() - rest.len();
        // SQL's `PASSWORD 'x'`.
        if is_flag || (self.name.eq_ignore_ascii_case("password") && rest.starts_with(['\'', '"', '\\'])) {
            return (!rest.starts_with('-')).then_some((Link::Assigned, spaces));
        }
        // "secret db-login-7f9c" is the name of one.
        let adjacent = (!is_among(self.name, "secret secrets credential credentials auth pass"))
            .then_some((Link::Adjacent, spaces));
        sentence.find(after).map(|found| (Link::Sentence, found.end())).or(adjacent)
    }

    fn setting(&self) -> Setting {
        if self.before.ends_with(['?', '&']) {
            Setting::Query
        } else if self.before.ends_with([';', ','])
            || self.name.contains(char::is_lowercase) && !self.name.starts_with('-')
        {
            Setting::List
        } else {
            Setting::Alone
        }
    }

    fn value<'t>(&self, text: &'t str, start: usize, link: Link) -> Option<Value<'t>> {
        let mut value = Value::at(text, start, self.setting())?;
        let is_header = |header| names::words(self.name).last().is_some_and(|last| is_among(last, header));
        if value.is_quoted || link == Link::Adjacent {
            return Some(value);
        }
        let rest = &text[value.span.end..];
        let next = rest.strip_prefix(' ').map(|rest| text.len() - rest.len());
        if let Some(next) = next.filter(|_| is_among(value.text, SCHEMES)) {
            let credential = Value::at(text, next, Setting::Alone)?;
            // "token: token expired" has no scheme.
            if is_header("authorization") || value.text.eq_ignore_ascii_case("bearer") || looks_random(credential.text)
            {
                value = credential;
            }
        } else if let Some(next) = next
            && is_header("authorization")
            && !looks_random(value.text)
        {
            value.span.end =
                Value::at(text, next, Setting::Alone).map_or(value.span.end, |credential| credential.span.end);
        }
        if is_header("authorization cookie") {
            value.span.end = value.span.end.max(end_of_parameters(text, value.span.start));
        }
        Some(value)
    }
}

/// The end of a header's list, such as `a=1; b=2` or `Scheme user="a", response="b"`.
fn end_of_parameters(text: &str, start: usize) -> usize {
    let parameters =
        regex!(r#"^(?:[A-Za-z0-9-]{1,24} )?(?:[A-Za-z0-9_.%$-]+=(?:\\*"[^"\n ,}][^"\n]*"|[^ \n"',;]*)(?:[;,] ?)?)*"#);
    start
        + parameters
            .find(&text[start..])
            .filter(|found| found.as_str().contains('='))
            .map_or(0, |found| found.as_str().trim_end_matches([' ', ',', ';', '\\']).len())
}
