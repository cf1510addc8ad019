//! Finds an HTTP request and its status in a plain line: an access log, or a framework's line for each request.

use std::net::IpAddr;
use std::sync::LazyLock;

use regex::Regex;

use super::{fields, prefix};

/// With those of WebDAV, in which file servers and calendars are spoken to.
const METHODS: &str =
    "GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|CONNECT|PROPFIND|PROPPATCH|REPORT|MKCOL|MOVE|COPY|LOCK|UNLOCK|SEARCH";
/// What may stand between a request's target and its status.
const LINKING_WORDS: [&str; 8] = ["-", "->", "=>", "for", "from", "responded", "status", "with"];
const MOST_LINKING_WORDS: usize = 5;

pub(super) struct Request<'a> {
    pub method: &'a str,
    pub target: &'a str,
    pub status: u16,
    line: &'a str,
}

impl<'a> Request<'a> {
    pub(super) fn fields(&self) -> Vec<(&'a str, &'a str)> {
        let words = self.line.split([' ', '[', ']', '"', ',', '=']).filter(|word| word.len() >= "::1".len());
        let without_port =
            |word: &'a str| word.split_once(':').filter(|(host, _)| host.contains('.')).map_or(word, |(host, _)| host);
        let client = words.map(without_port).find(|word| word.parse::<IpAddr>().is_ok());
        let path = self.target.split('?').next().unwrap_or_default();
        client.map(|client| ("client", client)).into_iter().chain([("path", path), ("method", self.method)]).collect()
    }
}

pub(super) fn status(word: &str) -> Option<u16> {
    word.parse().ok().filter(|status| word.len() == 3 && (100..600).contains(status))
}

pub(super) fn find(line: &str) -> Option<Request<'_>> {
    by_method(line).or_else(|| of_common_format(line)).or_else(|| of_rails(line))
}

fn by_method(line: &str) -> Option<Request<'_>> {
    static METHOD: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(&format!(r"(?-u)\b(?:{METHODS})\b")).ok());
    let found = METHOD.as_ref()?.find(line)?;
    let (before, method, after) = (&line[..found.start()], found.as_str(), &line[found.end()..]);
    if before.ends_with('=') {
        return Some(Request {
            method,
            target: value_of(line, "path=")?,
            status: status(value_of(line, "status=")?)?,
            line,
        });
    }
    if after.starts_with('"') {
        return of_trailing_json(line, method);
    }
    let mut words = after.split_whitespace().map(|word| word.trim_matches(['"', '\'', ',', '(', ')']));
    let target = match words.next()? {
        // Nginx Proxy Manager has the scheme and the host first.
        "http" | "https" => words.nth(1)?,
        target => target,
    };
    if !(target.starts_with(['/', '*']) || target.contains("://") || method == "CONNECT") {
        return None;
    }
    let status =
        status_after(words).or_else(|| status_before(before)).or_else(|| status(value_of(after, "status=")?))?;
    Some(Request { method, target, status, line })
}

fn status_after<'a>(words: impl Iterator<Item = &'a str>) -> Option<u16> {
    let is_link = |word: &str| LINKING_WORDS.contains(&word) || word.starts_with("HTTP/") || word.contains(':');
    words.take(MOST_LINKING_WORDS + 1).find(|word| !is_link(word)).and_then(status)
}

fn status_before(before: &str) -> Option<u16> {
    // Nginx Proxy Manager: "502 - GET".
    if let Some(before) = before.strip_suffix(" - ") {
        return status(before.rsplit(' ').next()?);
    }
    // Gin: "| 502 | 2ms | 10.0.0.1 | GET".
    if before.ends_with("| ") {
        return before.split('|').find_map(|column| status(column.trim()));
    }
    // HAProxy, after its five timers: "0/0/1/-1/1 503".
    let is_timers =
        |word: &str| word.split('/').count() == 5 && word.split('/').all(|time| time.parse::<i64>().is_ok());
    status(before.split(' ').skip_while(|word| !is_timers(word)).nth(1)?)
}

fn value_of<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    line.split(' ').find_map(|word| word.strip_prefix(key)).map(|value| value.trim_matches('"'))
}

/// zap's console format, which Caddy uses, ends with the fields as JSON.
fn of_trailing_json<'a>(line: &'a str, method: &'a str) -> Option<Request<'a>> {
    let fields = fields::of(&line[line.find("{\"")?..])?;
    let value = |keys: &[&str]| fields.iter().find(|field| keys.contains(&field.key)).map(|field| field.value);
    Some(Request { method, target: value(&["uri", "path", "url"])?, status: status(value(&["status"])?)?, line })
}

/// In the common log format the request is whatever a client sent, in quotes after the time.
fn of_common_format(line: &str) -> Option<Request<'_>> {
    let (before, rest) = line.contains("] \"").then(|| line.split_once("] \""))??;
    let (request, rest) = rest.split_once("\" ").filter(|_| before.rsplit(' ').take(2).any(prefix::is_time))?;
    let (method, target) = request.split_once(' ').unwrap_or((request, ""));
    Some(Request { method, target, status: status(rest.split(' ').next()?)?, line })
}

/// "Completed 500 Internal Server Error in 3ms". The request itself was some lines before.
fn of_rails(line: &str) -> Option<Request<'_>> {
    let rest = line.contains("Completed ").then(|| prefix::body(line).split_once("Completed "))??.1;
    let (code, reason) = rest.split_once(' ')?;
    let (reason, _) = reason.split_once(" in ").filter(|(reason, _)| reason.starts_with(char::is_uppercase))?;
    Some(Request { method: "Completed", target: reason, status: status(code)?, line })
}
