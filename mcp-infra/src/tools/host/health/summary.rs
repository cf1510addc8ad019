//! A snapshot in a few sentences: what needs attention, the main figures, and who uses most.

use std::time::Duration;

use mcp_common::{duration, text};

use crate::model::host::concerns::{Concern, concerns};
use crate::model::host::forecast::spell_days;
use crate::model::host::hardware::Hardware;
use crate::model::host::snapshot::{Disk, Snapshot, whole};
use crate::model::thresholds::Thresholds;
use crate::model::units::bytes;

const MOST_CONCERNS: usize = 6;
/// Below this share of a core, a process is not worth naming as the busiest.
const BUSY_PROCESS_PERCENT: f64 = 5.0;

/// `asked` is what the call asked for besides, which takes the place of the usual figures.
pub(crate) fn findings(host: &Snapshot, thresholds: &Thresholds, asked: Option<&str>) -> Vec<String> {
    let unjudged = (!host.unjudged.is_empty()).then(|| format!("Not judged: {}.", host.unjudged.join("; ")));
    let sentences = [
        Some(verdict(host, thresholds)),
        unjudged,
        asked.map(str::to_owned).or_else(|| figures(host)),
        recent_pace(host, thresholds),
        consumers(host).filter(|_| asked.is_none()),
        hardware(host),
    ];
    sentences.into_iter().flatten().collect()
}

fn verdict(host: &Snapshot, thresholds: &Thresholds) -> String {
    let uptime =
        host.uptime_seconds.map(|seconds| format!(" (up {})", duration::describe(Duration::from_secs(seconds))));
    let subject = format!("{}{}", host.name, uptime.unwrap_or_default());
    let mut found: Vec<_> = concerns(host, thresholds).iter().map(Concern::clause).collect();
    if found.len() > MOST_CONCERNS {
        let more = found.split_off(MOST_CONCERNS).len();
        found.push(format!("and {more} more"));
    }
    if !found.is_empty() {
        return format!("{subject} needs attention: {}.", found.join("; "));
    }
    let parts =
        [("CPU", host.cpu.is_some()), ("memory", host.memory.is_some()), ("disk space", !host.disks.is_empty())];
    let named = |was_read| text::list(parts.iter().filter(|part| part.1 == was_read).map(|part| part.0));
    let is_full = |disk: &&Disk| !disk.is_in_memory() && disk.fullness_percent() >= thresholds.lowest_disk_percent();
    let full = text::some_of(host.disks.iter().filter(is_full).map(|disk| &disk.mount), MOST_CONCERNS);
    match (named(true), named(false)) {
        (_, unread) if !unread.is_empty() => {
            format!("{subject} shows no problem, but its {unread} could not be read.")
        }
        // Any other full disk is a concern.
        _ if !full.is_empty() => format!("{subject} shows no problem: what is full ({full}) is mounted read-only."),
        // A full CPU beside an unqualified all-clear would read as a contradiction.
        _ if host.cpu.is_some_and(|cpu| cpu.busy_percent >= thresholds.cpu_percent) => {
            format!("{subject} is busy right now, but has no sustained overload and enough memory and disk space.")
        }
        (read, _) => format!("{subject} has {read} to spare."),
    }
}

fn figures(host: &Snapshot) -> Option<String> {
    let cpu = host.cpu.map(|cpu| {
        let load = host.load.map(|load| format!("load {:.2} on ", load.one)).unwrap_or_default();
        format!("CPU is {:.0}% busy ({load}{})", cpu.busy_percent, text::count(cpu.cores, "core"))
    });
    let memory = host.memory.map(|memory| {
        format!("memory is {}% used ({} of {})", memory.nearest_percent(), bytes(memory.used), bytes(memory.total))
    });
    let disks: Vec<_> = host.disks.iter().filter(|disk| !disk.read_only && !disk.is_in_memory()).collect();
    let disk = disks.iter().max_by_key(|disk| disk.bytes.used_percent()).map(|disk| {
        let which = if disks.len() == 1 {
            format!("disk {}", disk.mount)
        } else {
            format!("the fullest disk, {},", disk.mount)
        };
        format!("{which} is {}% full ({} free)", disk.bytes.used_percent(), bytes(disk.bytes.available))
    });
    sentence([cpu, memory, disk])
}

/// What is well among pools, drives and sensors. The rest is a concern.
fn hardware(host: &Snapshot) -> Option<String> {
    let Hardware { pools, arrays, drives, sensors, .. } = &host.hardware;
    let share = |well: usize, all: usize, noun, verbs: [&str; 2]| {
        let of = if well < all { format!("{well} of ") } else { String::new() };
        (well > 0).then(|| format!("{of}{} {}", text::count(all, noun), verbs[usize::from(well > 1)]))
    };
    let online = pools.iter().filter(|pool| pool.state == "online").count();
    let whole = arrays.iter().filter(|array| array.is_whole()).count();
    let passed = drives.iter().filter(|drive| drive.has_passed == Some(true)).count();
    let chips = sensors.iter().map(|sensor| (&sensor.chip, sensor.celsius));
    let temperatures = chips.chain(drives.iter().filter_map(|drive| Some((&drive.name, drive.celsius?))));
    let hottest = temperatures.max_by(|a, b| a.1.total_cmp(&b.1));
    sentence([
        share(online, pools.len(), "ZFS pool", ["is online", "are online"]),
        share(whole, arrays.len(), "RAID array", ["is whole", "are whole"]),
        share(passed, drives.len(), "drive", ["passes SMART", "pass SMART"]),
        hottest.map(|(name, celsius)| format!("the hottest part, {name}, reads {celsius:.0} °C")),
    ])
}

/// The disk that would fill first at its latest pace, among those whose history shows no steady trend.
fn recent_pace(host: &Snapshot, thresholds: &Thresholds) -> Option<String> {
    let unforecast =
        host.disks.iter().filter(|disk| !disk.read_only && !disk.is_in_memory() && disk.days_until_full().is_none());
    let (disk, days) = unforecast
        .filter_map(|disk| Some((disk, disk.growth.days_at_last_hours_pace(disk.bytes.available)?)))
        .filter(|(disk, days)| !disk.growth.is_known() || *days <= thresholds.disk_full_within_days)
        .min_by(|a, b| a.1.total_cmp(&b.1))?;
    let doubt = if disk.growth.is_known() {
        "the hours before show no such trend"
    } else {
        "an hour of history or less is too little to call it a trend"
    };
    Some(format!(
        "Disk {} has lately grown by {} an hour, which would fill it in {}, but {doubt}.",
        disk.mount,
        bytes(whole(disk.growth.bytes_per_hour()?)),
        spell_days(days)
    ))
}

fn consumers(host: &Snapshot) -> Option<String> {
    let busiest =
        host.processes_by_cpu().into_iter().next().filter(|process| process.cpu_percent >= BUSY_PROCESS_PERCENT);
    let busiest = busiest
        .map(|process| format!("the busiest process is {} ({:.0}% of a core)", process.name, process.cpu_percent));
    let noun = if busiest.is_some() { "" } else { " process" };
    let largest = host.processes_by_memory().into_iter().next();
    let largest =
        largest.map(|process| format!("the largest{noun} is {} ({})", process.name, bytes(process.resident_bytes)));
    sentence([busiest, largest])
}

fn sentence<const N: usize>(clauses: [Option<String>; N]) -> Option<String> {
    let mut sentence = text::list(clauses.into_iter().flatten());
    sentence.get_mut(..1)?.make_ascii_uppercase();
    Some(sentence + ".")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::host::snapshot::Capacity;

    fn after(change: impl FnOnce(&mut Snapshot)) -> String {
        let mut host = Snapshot::made_up();
        change(&mut host);
        findings(&host, &Thresholds::default(), None).join(" ")
    }

    #[test]
    fn a_quiet_host_reads_as_three_sentences() {
        assert_eq!(
            after(|_| {}),
            "web-1 (up 3d 4h) has CPU, memory and disk space to spare. CPU is 12% busy (load 0.52 on 4 cores), \
             memory is 25% used (2.0 GiB of 8.0 GiB) and disk / is 43% full (55.0 GiB free). \
             The busiest process is nginx (30% of a core) and the largest is postgres (900 MiB)."
        );
    }

    #[test]
    fn trouble_comes_first() {
        let said = after(|host| host.memory = Capacity::without_reserve(8 << 30, 200 << 20));
        assert!(
            said.starts_with("web-1 (up 3d 4h) needs attention: memory is 98% used (200 MiB available), led by"),
            "{said}"
        );
    }

    #[test]
    fn what_was_not_read_is_not_called_fine() {
        let said = after(|host| host.disks.clear());
        assert!(said.contains("but its disk space could not be read"), "{said}");
    }

    #[test]
    fn nothing_is_to_spare_above_a_full_row() {
        let said = after(|host| {
            (host.disks[0].bytes, host.disks[0].read_only) = (Capacity::without_reserve(100, 0).unwrap(), true);
        });
        assert!(said.contains("shows no problem: what is full (/) is mounted read-only."), "{said}");
    }

    #[test]
    fn one_busy_moment_is_neither_an_alarm_nor_room_to_spare() {
        let said = after(|host| host.cpu.as_mut().unwrap().busy_percent = 100.0);
        assert!(said.contains("is busy right now"), "{said}");
    }

    #[test]
    fn a_short_history_gives_the_pace_and_a_forecast_with_its_doubt() {
        let said = |pace| after(|host| host.disks[0].growth.last_hour = Some(pace * crate::model::units::GIB / 3600.0));
        let expected = "grown by 11.0 GiB an hour, which would fill it in 5.0 hours, but an hour of history or less";
        assert!(said(11.0).contains(expected), "{}", said(11.0));
        assert!(!said(-1.0).contains("grown"));
    }
}
