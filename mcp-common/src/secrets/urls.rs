//! Finds the credentials in URLs, of any scheme.

use std::sync::LazyLock;

use regex::regex;

use super::value::looks_random;
use super::{Clues, Span, is_among};

/// The URLs of Apprise and Shoutrrr, in which the host and the path are tokens too.
const NOTIFIERS: &str = "bark barks discord gchat googlechat gotify gotifys hassio hassios ifttt join mailgun mattermost \
    mmost mmosts msteams opsgenie pagerduty pbul pover prowl pushbullet pushover rocketchat sendgrid slack teams \
    telegram tgram twilio workflows";
/// A user's name this long is a token.
const SHORTEST_TOKEN: usize = 20;

pub(super) fn find(text: &str, spans: &mut Vec<Span>) {
    static STARTS: LazyLock<Clues> =
        LazyLock::new(|| Clues::new(["://", r":\/\/", r":\\/\\/", r":\\\/\\\/", r":\\\\/\\\\/"], false));
    let mut starts = STARTS.within(text).peekable();
    while let Some(start) = starts.next() {
        let rest = &text[start.end()..starts.peek().map_or(text.len(), aho_corasick::Match::start)];
        let scheme = text[..start.start()].rsplit(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
        let is_notifier = is_among(scheme, NOTIFIERS);
        if !is_notifier && !rest.contains('@') {
            continue;
        }
        let end = regex!(r#"\s|\\*["'](?:$|[\s,;)}\]])"#).find(rest).map_or(rest.len(), |end| end.start());
        let secret =
            if is_notifier { Some(0..end) } else { credential(&rest[..end], is_among(scheme, "http https ws wss")) };
        spans.extend(secret.map(|secret| start.end() + secret.start..start.end() + secret.end));
    }
}

/// `rest` follows the scheme. People leave `@` and `/` in passwords unescaped, so it reaches to the last `@`.
fn credential(rest: &str, is_web: bool) -> Option<Span> {
    let login = &rest[..rest.rfind('@')?];
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let after_port = password.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_port = after_port.len() < password.len() && after_port.starts_with(['/', '\\', '?', '#']);
    if user.contains(['/', '?', '#', '[']) || is_port && (is_web || rest[login.len()..].starts_with("@sha")) {
        return None;
    }
    let is_token = user.len() >= SHORTEST_TOKEN && !user.contains(['@', '.']) && looks_random(user);
    Some(if is_token { 0 } else { login.len() - password.len() }..login.len())
}
