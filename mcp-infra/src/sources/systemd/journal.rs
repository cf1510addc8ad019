//! Reads the journal through `journalctl`.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use jiff::Timestamp;
use mcp_common::{Error, Result, call, text};

use super::client::Systemd;
use super::program::{self, JOURNALCTL};
use super::record::{self, FIELDS, Record, UNIT_FAILED};
use crate::model::time::Window;

/// What one read may hold in memory.
const MOST_BYTES: usize = 16 << 20;
const LONGEST_UNIT_NAME: usize = 255;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    OldestFirst,
    NewestFirst,
}

#[derive(Default)]
pub(crate) struct Excerpt {
    /// Oldest first.
    pub records: Vec<Record>,
    pub has_older: bool,
    /// Records too large or damaged to read.
    pub unreadable: usize,
}

/// Fails unless this user can read the whole journal. Gives the files that are too damaged to open.
///
/// With JSON output journalctl keeps quiet about files that it may not open, and about finding none.
pub(crate) async fn require_access(systemd: &Systemd) -> Result<Vec<String>> {
    let stderr = run(systemd, &["--lines=0".to_owned()], |_| ControlFlow::Continue(())).await?;
    let skipped = stderr.lines().filter(|line| line.contains("ignoring file"));
    let paths = skipped.filter_map(|line| line.split(' ').find(|word| word.starts_with('/')));
    Ok(paths.map(|path| path.trim_end_matches([',', ':']).to_owned()).collect())
}

/// The newest `most` records of a unit, or of the units that a glob matches.
pub(crate) async fn of_unit(systemd: &Systemd, unit: &str, window: Window, most: usize) -> Result<Excerpt> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || r":-_.\@*?[]".contains(c);
    if unit.len() > LONGEST_UNIT_NAME || !unit.chars().all(is_allowed) {
        let unit = text::truncate(unit, 60);
        return Err(Error::caller(format!(
            "`unit` is not a unit's name: \"{unit}\". Example: nginx.service, or nginx."
        )));
    }
    require_access(systemd).await?;
    unit_records(systemd, unit, window, most).await
}

/// As [`of_unit`], once the name and the access are known to be good.
pub(crate) async fn unit_records(systemd: &Systemd, unit: &str, window: Window, most: usize) -> Result<Excerpt> {
    // Joined to its option, the name cannot be taken for another option.
    read(systemd, &[&format!("--unit={unit}")], window, most, |_| true).await
}

/// The failures of units, and the kernel's lines about OOM kills.
pub(crate) async fn incidents(systemd: &Systemd, window: Window, most: usize) -> Result<Excerpt> {
    let failed = format!("MESSAGE_ID={UNIT_FAILED}");
    // The kernel names the victim at priority 3 and its cgroup at 6. A firewall's chatter is at 4.
    let matches = ["_TRANSPORT=kernel", "PRIORITY=3", "PRIORITY=6", "+", &failed, "_PID=1"];
    let is_incident = |record: &Record| {
        record.failure.is_some()
            || record.message.contains("Killed process ")
            || record.message.starts_with("oom-kill:")
    };
    read(systemd, &matches, window, most, is_incident).await
}

/// The failures of units.
pub(crate) async fn failures(systemd: &Systemd, window: Window, most: usize) -> Result<Excerpt> {
    read(systemd, &[&format!("MESSAGE_ID={UNIT_FAILED}"), "_PID=1"], window, most, |record| record.failure.is_some())
        .await
}

/// Whether the journal has any record from `time` or before.
pub(crate) async fn reaches_back_to(systemd: &Systemd, time: Timestamp) -> Result<bool> {
    let before = Window { start: Timestamp::UNIX_EPOCH, end: time };
    Ok(read(systemd, &[], before, 0, |_| true).await?.has_older)
}

/// Refuses a name that the journal has never seen, so that a typing slip does not pass for a quiet unit.
pub(crate) async fn require_unit(systemd: &Systemd, name: &str) -> Result<()> {
    let ever = Window { start: Timestamp::UNIX_EPOCH, end: call::now() };
    if unit_records(systemd, name, ever, 0).await?.has_older {
        return Ok(());
    }
    let mut names = BTreeSet::new();
    run(systemd, &["--field=_SYSTEMD_UNIT".to_owned()], |line| {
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
async fn read(
    systemd: &Systemd,
    matches: &[&str],
    window: Window,
    most: usize,
    keep: impl Fn(&Record) -> bool,
) -> Result<Excerpt> {
    let (mut excerpt, mut bytes) = (Excerpt::default(), 0);
    // To learn whether there is any, one is enough, and over ssh the rest could not be stopped.
    let only_one = (most == 0).then_some("--lines=1");
    let matches: Vec<&str> = only_one.into_iter().chain(matches.iter().copied()).collect();
    excerpt.unreadable = walk(systemd, &matches, window, Order::NewestFirst, |record| {
        if keep(&record) {
            if excerpt.records.len() == most || bytes > MOST_BYTES {
                excerpt.has_older = true;
                return ControlFlow::Break(());
            }
            bytes += record.message.len();
            excerpt.records.push(record);
        }
        ControlFlow::Continue(())
    })
    .await?;
    excerpt.records.reverse();
    Ok(excerpt)
}

/// Visits the records that match until `visit` breaks off. Gives the number that could not be read.
pub(super) async fn walk(
    systemd: &Systemd,
    matches: &[&str],
    window: Window,
    order: Order,
    mut visit: impl FnMut(Record) -> ControlFlow<()>,
) -> Result<usize> {
    let instant = |time: Timestamp| {
        let time = time.max(Timestamp::UNIX_EPOCH);
        format!("@{}.{:06}", time.as_second(), time.subsec_microsecond())
    };
    let (since, until) = (format!("--since={}", instant(window.start)), format!("--until={}", instant(window.end)));
    // Without --all, a message over 4 kB is null.
    let options = ["--output=json", "--all", &format!("--output-fields={FIELDS}"), &since, &until];
    let reverse = (order == Order::NewestFirst).then_some(&"--reverse");
    let arguments: Vec<_> = options.iter().chain(reverse).chain(matches).map(ToString::to_string).collect();
    let mut unreadable = 0;
    run(systemd, &arguments, |line| {
        if let Some(record) = record::parse(line) {
            return visit(record);
        }
        unreadable += usize::from(line.starts_with(b"{"));
        ControlFlow::Continue(())
    })
    .await?;
    Ok(unreadable)
}

/// Gives what it wrote to standard error.
async fn run(
    systemd: &Systemd,
    arguments: &[String],
    each_line: impl FnMut(&[u8]) -> ControlFlow<()>,
) -> Result<String> {
    let ending = program::run(systemd, JOURNALCTL, arguments, each_line).await?;
    let machine = systemd.ssh.as_ref().map_or("This machine", |ssh| ssh.name());
    let no_journal = |why| Error::operator(format!("{machine} has no journal: journalctl {why}."));
    let ending = ending.ok_or_else(|| no_journal("is not installed"))?;
    let says = |words| ending.stderr.contains(words);
    // With only the user's own files readable, journalctl succeeds and gives a hint.
    if says("not seeing messages from") || says("insufficient permissions") {
        Err(Error::operator(if systemd.ssh.is_some() {
            format!("The user on {machine} may not read the system journal. Add it to the group systemd-journal there.")
        } else {
            "This user may not read the system journal. Add it to the group systemd-journal and log in again, \
             or set `systemd = false` in [host]."
                .to_owned()
        }))
    } else if says("No journal files were found") {
        Err(no_journal("found no files"))
    } else if says("Failed to add filter for units: No data available") {
        // A glob that matches no unit.
        Ok(String::new())
    } else {
        program::complaints(ending, JOURNALCTL)
    }
}
