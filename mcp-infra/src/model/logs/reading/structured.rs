//! What the fields of a JSON or logfmt line say.

use mcp_common::text;

use super::fields::{self, Field};
use super::{Level, Reading, failure, prefix, read_plain, request};
use crate::model::logs::level::Scale;
use crate::model::logs::trace_syntax;

/// Each list is in order of preference. A key that has its own scale is read on it.
const LEVEL_KEYS: [(&str, Option<Scale>); 22] = [
    ("level", None),
    ("lvl", None),
    ("levelname", None),
    ("level_name", None),
    ("level.name", None),
    ("loglevel", None),
    ("log_level", None),
    ("log.level", None),
    ("severity", None),
    ("severitytext", None),
    ("severity_text", None),
    ("error_severity", None),
    ("@level", None),
    ("@l", None),
    ("l", None),
    ("s", None),
    ("levelno", Some(Scale::Python)),
    ("level_value", Some(Scale::Logback)),
    ("severitynumber", Some(Scale::OpenTelemetry)),
    ("severity_number", Some(Scale::OpenTelemetry)),
    ("syslog.severity", Some(Scale::Syslog)),
    ("priority", Some(Scale::Syslog)),
];
const MESSAGE_KEYS: &[&str] = &[
    "msg",
    "message",
    "short_message",
    "@message",
    "@m",
    "@mt",
    "renderedmessage",
    "messagetemplate",
    "fields.message",
    "record.message",
    "event",
    "body",
    "m",
    "log",
];
const ERROR_KEYS: &[&str] = &[
    "error",
    "err",
    "error.message",
    "err.message",
    "exception.message",
    "fields.error",
    "attr.error",
    "error.errmsg",
    "exception",
    "exc_info",
    "@x",
    "stack_trace",
    "stack",
];
const STATUS_KEYS: &[&str] = &[
    "status",
    "status_code",
    "statuscode",
    "http_status",
    "http.status_code",
    "res.statuscode",
    "response_code",
    "downstreamstatus",
    "response.status",
    "response.status_code",
    "http.response.status_code",
];
const PATH_KEYS: &[&str] =
    &["path", "uri", "url", "request", "request_uri", "request.uri", "req.url", "requestpath", "url.path"];
const METHOD_KEYS: &[&str] = &["method", "request_method", "requestmethod"];
/// Of Python's `LogRecord`, and of structlog.
const PYTHON_KEYS: &[&str] =
    &["asctime", "funcname", "lineno", "pathname", "module", "threadname", "exc_info", "logger", "event"];
/// They say when or where in the program a line was written, and nothing about what happened.
const BOOKKEEPING_KEYS: &[&str] =
    &["t", "ts", "time", "timestamp", "@timestamp", "pid", "tid", "thread", "caller", "stacktrace", "version"];
const MOST_OTHER_FIELDS: usize = 16;

pub(super) fn is_level_key(key: &str) -> bool {
    key.len() > 2 && LEVEL_KEYS.iter().any(|(name, scale)| scale.is_none() && key.eq_ignore_ascii_case(name))
}

struct Record<'a>(Vec<Field<'a>>);

impl<'a> Record<'a> {
    fn get(&self, names: &[&str]) -> Option<&Field<'a>> {
        names.iter().find_map(|name| self.0.iter().find(|field| field.is(name) && !field.value.is_empty()))
    }

    fn has(&self, names: &[&str]) -> bool {
        self.get(names).is_some()
    }

    /// A name is believed before a number, and a key that cannot be read is passed over.
    fn level(&self) -> Option<Level> {
        let given = || LEVEL_KEYS.iter().filter_map(|(name, scale)| Some((self.get(&[name])?, *scale)));
        let by_name = given().filter(|(_, scale)| scale.is_none()).find_map(|(field, _)| {
            // winston can colour the level within its JSON.
            let name = field.text();
            let name = text::strip_controls(&name);
            Level::named(&name).filter(|_| name.starts_with(char::is_alphabetic))
        });
        let by_number = || {
            // Only the journal's "PRIORITY" is a level. A job has a "priority" too.
            given().filter(|(field, _)| field.key.len() > 1 && field.key != "priority").find_map(|(field, scale)| {
                let number = field.value.parse().ok()?;
                scale.or_else(|| self.scale_of(number, field))?.level(number)
            })
        };
        // Serilog's compact format leaves "Information" out.
        by_name.or_else(by_number).or_else(|| (self.has(&["@t"]) && !self.has(&["@l"])).then_some(Level::Info))
    }

    /// The logger is known by the size of its number and by its other keys.
    fn scale_of(&self, number: i64, field: &Field) -> Option<Scale> {
        let is_syslog = || field.is("severity") || self.has(&["short_message", "facility"]);
        let is_pino = || {
            self.has(&["hostname", "v"]) || self.get(&["time"]).is_some_and(|time| time.value.parse::<u64>().is_ok())
        };
        let is_python = || !is_pino() && (self.has(PYTHON_KEYS) || !self.has(&["msg", "pid"]));
        Some(match number {
            0..=4 if self.has(&["reqid", "app"]) && !is_syslog() => Scale::Nextcloud,
            // Loggers count from either end, so these may be the worst levels or the mildest.
            0..=2 if !is_syslog() => return None,
            0..=7 => Scale::Syslog,
            10..=60 if is_python() => Scale::Python,
            10..=60 => Scale::Pino,
            100..=800 if field.is("severity") => Scale::GoogleCloud,
            100..=600 => Scale::Monolog,
            _ => Scale::Logback,
        })
    }
}

pub(super) fn read(line: &str) -> Option<Reading> {
    // A collector may wrap a program's whole line in a field of its own.
    read_with(line, |message| read_with(message, read_plain).unwrap_or_else(|| read_plain(message)))
}

fn read_with(line: &str, read_message: fn(&str) -> Reading) -> Option<Reading> {
    let record = Record(fields::of(line)?);
    let message = record.get(MESSAGE_KEYS).map(Field::text);
    let error = record.get(ERROR_KEYS).map(Field::text).filter(|error| !failure::is_nothing(error));
    let inner = message.as_deref().map(read_message).unwrap_or_default();
    let stated = record.level().or(inner.stated);

    let status = record.get(STATUS_KEYS).map(|field| field.value);
    let code = status.and_then(request::status);
    let path = code.and_then(|_| record.get(PATH_KEYS)).map(Field::text);
    let is_request = |code: &u16| path.is_some() || record.has(METHOD_KEYS) || *code >= 500 && stated.is_none();
    let http_status = code.filter(is_request).or(inner.http_status);

    let cause = error.as_deref().map(trace_syntax::cause_in).filter(|cause| Some(*cause) != message.as_deref());
    let parts = [message.as_deref(), path.as_deref(), cause];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    let sounds_like_failure = stated.is_none()
        && (error.is_some()
            || inner.sounds_like_failure
            || status.is_some_and(failure::sounds_like_failure)
            || parts.is_empty() && failure::sounds_like_failure(line));
    let gist = inner.gist.or_else(|| (!parts.is_empty()).then(|| parts.join(": ")));
    Some(Reading { stated, sounds_like_failure, is_grave: inner.is_grave, http_status, gist })
}

/// The keys and values that the gist of a line leaves out, such as a host or a user. None for a plain line.
pub(in crate::model::logs) fn other_fields(line: &str) -> Option<Vec<(&str, &str)>> {
    let record = Record(fields::of(prefix::body(line))?);
    let in_gist = [record.get(MESSAGE_KEYS), record.get(ERROR_KEYS), record.get(STATUS_KEYS)];
    let says_more = |field: &&Field| {
        !in_gist.iter().flatten().any(|known| std::ptr::eq(*known, *field))
            && !is_level_key(field.key)
            && !BOOKKEEPING_KEYS.iter().any(|key| field.key.eq_ignore_ascii_case(key))
            && !prefix::is_time(field.value)
    };
    let fields = record.0.iter().filter(says_more).take(MOST_OTHER_FIELDS);
    Some(fields.map(|field| (field.key, field.value)).collect())
}
