//! Reads the journal through `journalctl`.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use jiff::Timestamp;
use mcp_common::{Error, Result, call, text};
use serde_json::Value;

use super::program;
use crate::logs::Level;
use crate::time::Window;

const JOURNALCTL: &str = "journalctl";
/// What one read may hold in memory.
const MOST_BYTES: usize = 16 << 20;
/// From systemd's message catalogue.
const UNIT_FAILED: &str = "d9b373ed55a64feb8242e02dbe79a49c";
const LONGEST_UNIT_NAME: usize = 255;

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
}

#[derive(Default)]
pub(crate) struct Excerpt {
    /// Oldest first.
    pub records: Vec<Record>,
    pub has_older: bool,
    /// Records too large or damaged to read.
    pub unreadable: usize,
}

/// The newest `most` records of a unit, or of the units that a glob matches.
pub(crate) async fn of_unit(unit: &str, window: Window, most: usize) -> Result<Excerpt> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || r":-_.\@*?[]".contains(c);
    if unit.len() > LONGEST_UNIT_NAME || !unit.chars().all(is_allowed) {
        let unit = text::truncate(unit, 60);
        return Err(Error::caller(format!(
            "`unit` is not a unit's name: \"{unit}\". Example: nginx.service, or nginx."
        )));
    }
    // Joined to its option, the name cannot be taken for another option.
    read(&[&format!("--unit={unit}")], window, most, |_| true).await
}

/// The failures of units, and the kernel's lines about OOM kills.
pub(super) async fn incidents(window: Window, most: usize) -> Result<Excerpt> {
    let failed = format!("MESSAGE_ID={UNIT_FAILED}");
    // The kernel names the victim at priority 3 and its cgroup at 6. A firewall's chatter is at 4.
    let matches = ["_TRANSPORT=kernel", "PRIORITY=3", "PRIORITY=6", "+", &failed, "_PID=1"];
    let is_incident = |record: &Record| {
        record.failure.is_some()
            || record.message.contains("Killed process ")
            || record.message.starts_with("oom-kill:")
    };
    read(&matches, window, most, is_incident).await
}

/// Whether the journal has any record from `time` or before.
pub(crate) async fn reaches_back_to(time: Timestamp) -> Result<bool> {
    let before = Window { start: Timestamp::UNIX_EPOCH, end: time };
    Ok(read(&[], before, 0, |_| true).await?.has_older)
}

/// Refuses a name that the journal has never seen, so that a typing slip does not pass for a quiet unit.
pub(crate) async fn require_unit(name: &str) -> Result<()> {
    let ever = Window { start: Timestamp::UNIX_EPOCH, end: call::now() };
    if of_unit(name, ever, 0).await?.has_older {
        return Ok(());
    }
    let mut names = BTreeSet::new();
    run(&["--field=_SYSTEMD_UNIT".to_owned()], |line| {
        names.insert(String::from_utf8_lossy(line).trim().trim_end_matches(".service").to_owned());
        ControlFlow::Continue(())
    })
    .await?;
    let typed = name.trim_end_matches(".service").to_lowercase();
    let mut near = text::near_misses(&typed, names.iter().map(String::as_str));
    if near.is_empty() {
        near.extend(names.iter().map(String::as_str).filter(|known| known.to_lowercase().contains(&typed)).take(8));
    }
    let hint = if near.is_empty() { String::new() } else { format!(" Similar: {}.", text::list(near)) };
    Err(Error::caller(format!("The journal has nothing from a unit \"{name}\".{hint}")))
}

/// Reads backwards, because `--lines` with `--since` gives the oldest records on some versions.
async fn read(matches: &[&str], window: Window, most: usize, keep: impl Fn(&Record) -> bool) -> Result<Excerpt> {
    let instant = |time: Timestamp| {
        let time = time.max(Timestamp::UNIX_EPOCH);
        format!("@{}.{:06}", time.as_second(), time.subsec_microsecond())
    };
    let (since, until) = (format!("--since={}", instant(window.start)), format!("--until={}", instant(window.end)));
    let fields = "--output-fields=MESSAGE,PRIORITY,UNIT,UNIT_RESULT,_SYSTEMD_UNIT,_PID";
    // Without --all, a message over 4 kB is null.
    let options = ["--output=json", "--all", "--reverse", fields, &since, &until];
    let arguments: Vec<_> = options.iter().chain(matches).map(ToString::to_string).collect();
    let (mut excerpt, mut bytes) = (Excerpt::default(), 0);
    run(&arguments, |line| {
        match parse(line) {
            Some(record) if !keep(&record) => {}
            Some(_) if excerpt.records.len() == most || bytes > MOST_BYTES => {
                excerpt.has_older = true;
                return ControlFlow::Break(());
            }
            Some(record) => {
                bytes += record.message.len();
                excerpt.records.push(record);
            }
            None => excerpt.unreadable += usize::from(line.starts_with(b"{")),
        }
        ControlFlow::Continue(())
    })
    .await?;
    excerpt.records.reverse();
    Ok(excerpt)
}

async fn run(arguments: &[String], each_line: impl FnMut(&[u8]) -> ControlFlow<()>) -> Result<()> {
    let ending = program::run(JOURNALCTL, arguments, each_line).await?;
    let ending = ending.ok_or_else(|| Error::operator("This machine has no journal: journalctl is not installed."))?;
    let says = |words| ending.complaint.contains(words);
    // With only the user's own files readable, journalctl succeeds, prints nothing and gives a hint.
    if says("not seeing messages from") || says("insufficient permissions") {
        Err(Error::operator(
            "This user may not read the system journal. Add it to the group systemd-journal and log in again, \
             or set `systemd = false` in [host].",
        ))
    } else if says("No journal files were found") {
        Err(Error::operator("This machine has no journal: journalctl found no files."))
    } else if says("Failed to add filter for units: No data available") {
        // A glob that matches no unit.
        Ok(())
    } else {
        ending.into_result(JOURNALCTL)
    }
}

fn parse(line: &[u8]) -> Option<Record> {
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
