//! One record of the journal, from `journalctl`'s JSON.

use jiff::Timestamp;
use serde_json::Value;

use crate::model::logs::level::Level;

pub(super) const FIELDS: &str = "MESSAGE,MESSAGE_ID,PRIORITY,UNIT,UNIT_RESULT,INVOCATION_ID,_SYSTEMD_UNIT,_PID";
// From systemd's message catalogue.
pub(super) const UNIT_FAILED: &str = "d9b373ed55a64feb8242e02dbe79a49c";
pub(super) const UNIT_STARTED: &str = "39f53479d3a045ac8e11786248231fbf";
pub(super) const UNIT_SUCCEEDED: &str = "7ad2d189f7e94e70a38c781354912448";

#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub time: Timestamp,
    pub message: String,
    pub level: Option<Level>,
    /// The unit that wrote it, or that systemd wrote about.
    pub unit: Option<String>,
    /// Written by systemd about the unit, not by the unit's own program.
    pub is_from_manager: bool,
    /// Why the unit failed, in the record of a failure: "exit-code", "timeout", "oom-kill".
    pub failure: Option<String>,
    /// One of the catalogue's, such as [`UNIT_STARTED`].
    pub message_id: Option<String>,
    /// Tells one run of a unit from the next.
    pub invocation: Option<String>,
}

pub(super) fn parse(line: &[u8]) -> Option<Record> {
    let fields: Value = serde_json::from_slice(line).ok()?;
    let field = |name: &str| field_text(&fields[name]);
    let is_from_manager = field("_PID").is_some_and(|pid| pid == "1");
    Some(Record {
        time: Timestamp::from_microsecond(field("__REALTIME_TIMESTAMP")?.parse().ok()?).ok()?,
        message: field("MESSAGE").unwrap_or_default(),
        level: field("PRIORITY").and_then(|priority| Level::named(&priority)),
        unit: field("UNIT").or_else(|| field("_SYSTEMD_UNIT")),
        is_from_manager,
        failure: field("UNIT_RESULT").filter(|_| is_from_manager),
        message_id: field("MESSAGE_ID"),
        invocation: field("INVOCATION_ID"),
    })
}

/// A value is text, or bytes if it has a control character such as a colour, or a list if the field is repeated.
fn field_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Array(items) if items.iter().all(Value::is_number) => {
            let bytes: Vec<u8> = items.iter().filter_map(|byte| byte.as_u64()?.try_into().ok()).collect();
            Some(String::from_utf8_lossy(&bytes).into_owned())
        }
        Value::Array(values) => Some(values.iter().filter_map(field_text).collect::<Vec<_>>().join(" ")),
        _ => None,
    }
}
