//! Finds secrets by their place in a command, a statement or an address.

use std::sync::LazyLock;

use regex::{Regex, regex};

use super::value::{Setting, Value};
use super::{Clues, Span};

/// The words of which the pattern needs one, and the pattern. The secret is its group, or else the value after it.
type Phrase = (&'static [&'static str], fn() -> &'static Regex);

const PHRASES: [Phrase; 11] = [
    (&["bearer"], || {
        regex!(r"(?i-u)\bbearer(?: +|%20)([a-z._~+/=|-]*[0-9][a-z0-9._~+/=|-]{6,}|[a-z0-9._~+/=|-]{20,})")
    }),
    (&["@tcp(", "@unix("], || regex!(r"[A-Za-z0-9_]:([^\s:]+)@(?:tcp|unix)\(")),
    (&["%3a%2f%2f"], || regex!(r"(?i-u)%3A%2F%2F(?:[\w.-]|%40|%25)*%3A([\w.%~!*'()+-]+)%40")),
    (&["curl "], || {
        regex!(r#"curl (?:[^ \n]+ +){0,30}?(?:-[a-zA-Z]{0,4}[uU]|--(?:proxy-)?user)[ =]?\\*["']?[^\s:]+:"#)
    }),
    (&["mysql", "mariadb"], || regex!(r"(?:mysql|mariadb)[a-z-]* (?:[^ \n]+ +){0,30}?-p")),
    (&["-cli "], || regex!(r"(?:redis|valkey)-cli (?:[^ \n]+ +){0,30}?-a +")),
    (&["sshpass", " login ", "mongo"], || {
        regex!(
            r"sshpass -p *|(?:(?:docker|podman|registry|az|oc) login|mongo(?:sh|dump|restore)) (?:[^ \n]+ +){0,30}?-p[ =]*"
        )
    }),
    (&["identified "], || regex!(r#"(?i-u:identified(?: with \w+)? by )('(?:[^'\\]|\\.|'')*'|\\+'[^']*'|\\*"[^"]*")"#)),
    (&["password>", "passwd>", "secret>", "token>", "key>"], || {
        regex!(
            r"<(?i-u:[\w:]*(?:password|passwd|secret|token|(?:api|access|private)_?key))>(<!\[CDATA\[.*?\]\]>|[^<]+)<\\*/"
        )
    }),
    (&["hook", "/bot", "/api/push/", "hc-ping.com"], || {
        regex!(
            r"(?-u)(?:hooks\.slack\.com\\?/[a-z]+\\?/|/api\\?/webhooks?\\?/(?:\d+\\?/)?|/webhookb2\\?/|/bot\d+:|/api\\?/push\\?/|hc-ping\.com\\?/)([\w@-]{8,}(?:\\?/[\w-]+\\?/[\w/-]+)?)"
        )
    }),
    // Subsonic's clients send the password or a token in every request.
    (&["/rest/"], || regex!(r"/rest/[A-Za-z0-9.]+\?(?:[^\s&]*&){0,30}?[pt]=([^\s&\x22]+)")),
];

pub(super) fn find(text: &str, spans: &mut Vec<Span>) {
    fn clues() -> impl Iterator<Item = (usize, &'static str)> {
        PHRASES.iter().enumerate().flat_map(|(index, (words, _))| words.iter().map(move |word| (index, *word)))
    }
    static CLUES: LazyLock<Clues> = LazyLock::new(|| Clues::new(clues().map(|(_, word)| word), true));
    let mut is_tried = [false; PHRASES.len()];
    for (index, _) in CLUES.within(text).filter_map(|clue| clues().nth(clue.pattern().as_usize())) {
        if std::mem::replace(&mut is_tried[index], true) {
            continue;
        }
        let mut read = 0;
        while let Some(found) = PHRASES[index].1().captures_at(text, read) {
            let end = found.get_match().end();
            let secret =
                found.get(1).map(|secret| secret.range()).or_else(|| Some(Value::at(text, end, Setting::Alone)?.span));
            read = secret.as_ref().map_or(end, |secret| secret.end.max(end));
            spans.extend(secret);
        }
    }
}
