//! What one line says: how bad it is, and which part of it tells it from other lines.

use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

const LEVEL_KEYS: [&str; 9] =
    ["level", "lvl", "severity", "levelname", "level_name", "loglevel", "log.level", "@l", "s"];
const MESSAGE_KEYS: [&str; 6] = ["msg", "message", "event", "@m", "@mt", "log"];
const ERROR_KEYS: [&str; 6] = ["error", "err", "exception", "error.message", "err.message", "exc_info"];
const STATUS_KEYS: [&str; 9] = [
    "status",
    "status_code",
    "statuscode",
    "http_status",
    "http.status_code",
    "res.statuscode",
    "response_code",
    "downstreamstatus",
    "response.status",
];
/// A level further into a plain line than this many words is part of its message.
const HEADER_WORDS: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Level {
    Debug,
    Info,
    Warning,
    Error,
}

impl Level {
    /// From a name, a syslog priority (0 to 7) or pino's number (10 to 60).
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name.to_ascii_lowercase().as_str() {
            "error" | "err" | "eror" | "erro" | "fatal" | "fata" | "ftl" | "crit" | "critical" | "panic" | "severe"
            | "emerg" | "emergency" | "alert" | "fail" | "e" | "f" | "0" | "1" | "2" | "3" | "50" | "60" => Self::Error,
            "warning" | "warn" | "wrn" | "w" | "4" | "40" => Self::Warning,
            "info" | "inf" | "information" | "notice" | "note" | "log" | "i" | "5" | "6" | "30" => Self::Info,
            "debug" | "dbg" | "dbug" | "debu" | "trace" | "trc" | "7" | "10" | "20" => Self::Debug,
            _ => return None,
        })
    }
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Reading {
    /// None when the line neither states a level nor sounds like a failure.
    pub level: Option<Level>,
    /// Set for a line that records an HTTP request.
    pub http_status: Option<u16>,
    /// The message and error of a JSON or logfmt line, or the method and path of a request.
    pub gist: Option<String>,
}

pub(super) fn read(line: &str) -> Reading {
    let mut reading = json_fields(line)
        .or_else(|| logfmt_fields(line))
        .map_or_else(|| read_plain(line), |fields| read_fields(&fields, line));
    if reading.http_status.is_some_and(|status| status >= 500) {
        reading.level = Some(Level::Error);
    }
    reading
}

/// Lower-case keys, with those of nested objects joined by a dot.
type Fields = Vec<(String, String)>;

fn json_fields(line: &str) -> Option<Fields> {
    fn flatten(key: &str, value: Value, fields: &mut Fields) {
        match value {
            Value::Object(inner) => {
                for (name, value) in inner {
                    flatten(&if key.is_empty() { name } else { format!("{key}.{name}") }, value, fields);
                }
            }
            Value::String(text) => fields.push((key.to_ascii_lowercase(), text)),
            other => fields.push((key.to_ascii_lowercase(), other.to_string())),
        }
    }
    let object = serde_json::from_str(Some(line).filter(|line| line.starts_with('{'))?).ok()?;
    let mut fields = Vec::new();
    flatten("", object, &mut fields);
    Some(fields)
}

/// None unless the whole line is `key=value` pairs.
fn logfmt_fields(line: &str) -> Option<Fields> {
    let (mut fields, mut rest) = (Vec::new(), line.trim());
    while !rest.is_empty() {
        let (key, after) = rest.split_once('=').filter(|(key, _)| !key.contains(' '))?;
        let (value, after) = match after.strip_prefix('"') {
            Some(quoted) => {
                let end = quoted.match_indices('"').find(|(at, _)| !quoted[..*at].ends_with('\\'))?.0;
                (&quoted[..end], &quoted[end + 1..])
            }
            None => after.split_once(' ').unwrap_or((after, "")),
        };
        fields.push((key.to_ascii_lowercase(), value.to_owned()));
        rest = after.trim_start();
    }
    (fields.len() > 1).then_some(fields)
}

fn read_fields(fields: &Fields, line: &str) -> Reading {
    let field = |keys: &[&str]| {
        keys.iter().find_map(|wanted| fields.iter().find(|(key, _)| key == wanted)).map(|(_, value)| value.as_str())
    };
    let (message, error) = (field(&MESSAGE_KEYS), field(&ERROR_KEYS).filter(|error| !is_nothing(error)));
    let inner = message.map(read_plain).unwrap_or_default();
    let status = field(&STATUS_KEYS);
    let http_status = status.and_then(http_status).or(inner.http_status);
    let failed = error.is_some() || status.is_some_and(sounds_like_failure);
    let level = field(&LEVEL_KEYS).and_then(Level::named).or(failed.then_some(Level::Error)).or(inner.level);
    let path = field(&["path", "uri", "url", "request", "request.uri", "req.url", "requestpath"]);
    let is_request = path.is_some() || inner.http_status.is_some() || field(&["method"]).is_some();
    let parts: Vec<_> = [message, path.filter(|_| http_status.is_some()), error].into_iter().flatten().collect();
    Reading {
        level: level.or_else(|| (parts.is_empty() && sounds_like_failure(line)).then_some(Level::Error)),
        http_status: http_status.filter(|status| is_request || *status >= 500),
        gist: inner.gist.or_else(|| (!parts.is_empty()).then(|| parts.join(": "))),
    }
}

fn http_status(text: &str) -> Option<u16> {
    text.parse().ok().filter(|status| (100..600).contains(status))
}

/// The common log format and its short relatives, Gin's columns, and `status=502` beside a method.
static REQUESTS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let request = r"(?<request>\b(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS) +[!-~]+)";
    [
        format!(r#"(?-u){request}(?: HTTP/[\d.]+)?"? (?:- |-> )?(?<status>[1-5]\d\d)(?: |$)"#),
        format!(r"(?-u)\| (?<status>[1-5]\d\d) \|(?u:.*)\| {request}"),
        r"(?-u)(?<request>\bmethod=[A-Z]+ [!-~]+)(?u:.*)\bstatus=(?<status>[1-5]\d\d)\b".to_owned(),
    ]
    .iter()
    .filter_map(|pattern| Regex::new(pattern).ok())
    .collect()
});

fn read_plain(line: &str) -> Reading {
    let level = stated_level(line);
    match REQUESTS.iter().find_map(|pattern| pattern.captures(line)) {
        // A path or a user agent may hold any word, so only the status counts.
        Some(found) => Reading {
            level,
            http_status: http_status(&found["status"]),
            gist: level.is_none_or(|level| level < Level::Warning).then(|| found["request"].to_owned()),
        },
        None => {
            Reading { level: level.or_else(|| sounds_like_failure(line).then_some(Level::Error)), ..Reading::default() }
        }
    }
}

/// `ERROR`, `[error]`, `error:`, `[core:error]`, `level=error`, or glog's `E0131`.
fn stated_level(line: &str) -> Option<Level> {
    if let [b'I' | b'W' | b'E' | b'F', date @ .., b' '] = line.as_bytes().get(..6).unwrap_or_default()
        && date.iter().all(u8::is_ascii_digit)
    {
        return Level::named(&line[..1]);
    }
    line.split_whitespace().take(HEADER_WORDS).filter(|word| !word.contains('/')).find_map(|word| {
        let is_marked = word.starts_with(['[', '<']) || word.ends_with([':', ']']) || word.starts_with("level=");
        let is_tabbed = || line.contains(&format!("\t{word}\t"));
        word.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|part| part.len() > 2).find_map(|part| {
            let level = Level::named(part)?;
            let is_upper = !part.bytes().any(|byte| byte.is_ascii_lowercase());
            // "log:" and "[alert]" are as often a component's name, and "trace:" starts a stack trace.
            let is_common_word = ["log", "trace", "note"].contains(&part);
            (is_upper || !is_common_word && (is_marked || is_tabbed())).then_some(level)
        })
    })
}

fn is_nothing(value: &str) -> bool {
    ["", "0", "nil", "null", "none", "false", "-", "[]", "<nil>"].iter().any(|none| value.eq_ignore_ascii_case(none))
}

/// Words of failure, except in a path or a name, and except "0 failed", "no error" and "error=nil".
fn sounds_like_failure(line: &str) -> bool {
    const WORDS: [&str; 15] = [
        "error",
        "failed",
        "failure",
        "fatal",
        "panic",
        "panicked",
        "traceback",
        "segfault",
        "refused",
        "denied",
        "cannot",
        "unable",
        "killed",
        "can't",
        "couldn't",
    ];
    const PHRASES: [&str; 6] =
        ["out of memory", "no space left", "segmentation fault", "timed out", "could not ", "no such file"];
    let lower = line.to_ascii_lowercase();
    let words: Vec<_> = lower
        .split(|c: char| c.is_whitespace() || "=:,;\"()[]{}".contains(c))
        .map(|word| word.trim_end_matches(['.', '!']))
        .filter(|word| !word.is_empty())
        .collect();
    let is_failure = |(at, word): (usize, &&str)| {
        let is_class = !word.contains(['/', '_', '-']) && (word.ends_with("error") || word.ends_with("exception"));
        (WORDS.contains(word) || is_class)
            && !(at > 0 && ["0", "no", "without"].contains(&words[at - 1]))
            && !words.get(at + 1).is_some_and(|next| is_nothing(next) && *next != "-" || ["log", "rate"].contains(next))
    };
    words.iter().enumerate().any(is_failure) || PHRASES.iter().any(|phrase| lower.contains(phrase))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_level(level: Level, lines: &str) {
        for line in lines.lines().map(str::trim) {
            assert_eq!(read(line).level.unwrap_or(Level::Info), level, "{line}");
        }
    }

    #[test]
    fn errors_are_found_in_every_format() {
        assert_level(
            Level::Error,
            r#"2026-01-31 03:00:00.123 UTC [41] FATAL:  too many connections
            2026/01/31 03:00:00 [emerg] 1#1: bind() to 0.0.0.0:80
            [Sat Jan 31 03:00:00 2026] [core:error] [pid 7] bad
            ERROR:root:boom
            E0131 03:00:00.000000 1 main.go:9] sync stopped
            ts=2026-01-31T03:00:00Z level=error msg="say \"no\" twice"
            {"level":50,"msg":"boom"}
            {"log":{"level":"ERROR"},"message":"boom"}
            {"msg":"saving","error":"disk full"}
            {"level":"info","request":{"uri":"/a"},"status":502}
            level=info method=GET path=/a status=503
            10.0.0.1 - - [31/Jan/2026:03:00:00 +0000] "GET /a HTTP/1.1" 500 12 "-" "curl"
            INFO:     10.0.0.1:5 - "POST /a HTTP/1.1" 500 Internal Server Error
            [GIN] 2026/01/31 - 03:00:00 | 504 | 2.5ms | 10.0.0.1 | GET      "/a"
            GET /a 500 3.1 ms - 12
            java.lang.IllegalStateException: closed
            dial tcp 10.0.0.2:5432: connect: connection refused
            sh: can't open '/data/x'"#,
        );
    }

    #[test]
    fn talk_of_errors_is_no_error() {
        assert_level(
            Level::Info,
            r#"10.0.0.1 - - [31/Jan/2026:03:00:00 +0000] "GET /error HTTP/1.1" 200 500 "-" "failed bot"
            INFO retrying after error
            level=info msg="error budget is fine"
            {"msg":"done","error":null,"bytes":500}
            job=sync failed=0 error=<nil>
            12 passed, 0 failed
            finished with no error
            opened /var/log/error and error.log
            processed 500 rows"#,
        );
        assert_level(
            Level::Warning,
            "[Warning] aborted: error reading\n{\"s\":\"W\",\"msg\":\"slow\"}\n1.7e9\twarn\tslow",
        );
    }
}
