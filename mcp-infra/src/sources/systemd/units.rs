//! Reads the state of units through `systemctl`.

use std::collections::HashMap;
use std::ops::ControlFlow;

use jiff::Timestamp;
use mcp_common::Result;

use super::client::Systemd;
use super::program::{self, SYSTEMCTL};

const PROPERTIES: &str = "--property=Id,Type,ActiveState,Result,ExecMainStatus,Restart,NRestarts,StateChangeTimestamp,TriggeredBy,UnitFileState";

#[derive(Clone, Debug, Default)]
pub(crate) struct Unit {
    pub name: String,
    pub has_failed: bool,
    /// It was stopped, or has finished.
    pub is_inactive: bool,
    /// Meant to keep running: a service that starts at boot or has a restart policy.
    pub is_daemon: bool,
    /// "exit-code", "signal", "timeout", "oom-kill", "success" and so on.
    pub result: String,
    /// The main process's exit code, or the signal that ended it.
    pub status: u32,
    pub restarts: usize,
    pub since: Option<Timestamp>,
    pub timer: Option<String>,
}

/// The units that have failed or wait to be restarted. None when systemd does not run this machine.
pub(crate) async fn troubled(systemd: &Systemd) -> Result<Option<Vec<Unit>>> {
    // Older versions have no JSON output for this list.
    let listing = ["list-units", "--state=failed,auto-restart", "--plain", "--no-legend", "--full"];
    let Some(listed) = systemctl(systemd, listing).await? else { return Ok(None) };
    let names: Vec<_> =
        listed.lines().filter_map(|line| line.split_whitespace().find(|word| word.contains('.'))).collect();
    described(systemd, &names).await.map(Some)
}

pub(crate) async fn described(systemd: &Systemd, names: &[&str]) -> Result<Vec<Unit>> {
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let shown = systemctl(systemd, ["show", PROPERTIES, "--"].into_iter().chain(names.iter().copied())).await?;
    let units = shown.iter().flat_map(|shown| shown.split("\n\n")).filter_map(parse);
    Ok(units.collect())
}

async fn systemctl<'a>(systemd: &Systemd, arguments: impl IntoIterator<Item = &'a str>) -> Result<Option<String>> {
    let arguments: Vec<_> = arguments.into_iter().map(str::to_owned).collect();
    let mut output = String::new();
    let ending = program::run(systemd, SYSTEMCTL, &arguments, |line| {
        output.push_str(&String::from_utf8_lossy(line));
        ControlFlow::Continue(())
    });
    let is_absent = |stderr: &str| stderr.contains("not been booted with systemd") || stderr.contains("in chroot");
    match ending.await?.filter(|ending| !is_absent(&ending.stderr)) {
        Some(ending) => program::complaints(ending, SYSTEMCTL).map(|_| Some(output)),
        None => Ok(None),
    }
}

fn parse(block: &str) -> Option<Unit> {
    let properties: HashMap<_, _> = block.lines().filter_map(|line| line.split_once('=')).collect();
    let property = |name| properties.get(name).copied().unwrap_or_default();
    let since = jiff::civil::DateTime::strptime("%a %Y-%m-%d %H:%M:%S UTC", property("StateChangeTimestamp"));
    // A Quadlet's unit is "generated".
    let is_wanted = ["enabled", "enabled-runtime", "generated"].contains(&property("UnitFileState"))
        || !["", "no"].contains(&property("Restart"));
    Some(Unit {
        name: (*properties.get("Id")?).to_owned(),
        has_failed: property("ActiveState") == "failed",
        is_inactive: property("ActiveState") == "inactive",
        is_daemon: is_wanted && !["", "oneshot"].contains(&property("Type")),
        result: property("Result").to_owned(),
        status: property("ExecMainStatus").parse().unwrap_or_default(),
        restarts: property("NRestarts").parse().unwrap_or_default(),
        since: since.ok().and_then(|since| jiff::tz::Offset::UTC.to_timestamp(since).ok()),
        timer: property("TriggeredBy")
            .split(' ')
            .find(|unit| unit.rsplit('.').next() == Some("timer"))
            .map(str::to_owned),
    })
}
