//! The text formats of Linux's `/proc`.

use crate::model::host::hardware::RaidArray;
use crate::model::host::snapshot::{Pressure, Resource};

/// The number after `name`, in a file with one name on each line.
pub(super) fn figure(text: &str, name: &str) -> Option<u64> {
    text.lines().find_map(|line| {
        let mut words = line.split_whitespace();
        (words.next()? == name).then(|| words.next()?.parse().ok())?
    })
}

/// Reads the `some` line of a file in `/proc/pressure`. For the CPU, `full` is always zero.
pub(super) fn parse_pressure(resource: Resource, text: &str) -> Option<Pressure> {
    let line = text.lines().find_map(|line| line.strip_prefix("some "))?;
    let average = |key: &str| line.split_whitespace().find_map(|field| field.strip_prefix(key)?.parse().ok());
    Some(Pressure { resource, last_10s: average("avg10="), last_1m: average("avg60="), last_5m: average("avg300=") })
}

/// The arrays in `/proc/mdstat`. One with redundancy has `[required/active]` below its name.
pub(super) fn parse_arrays(mdstat: &str) -> Vec<RaidArray> {
    let array = |(heading, status): (&str, &str)| {
        let (name, members) = heading.split_once(" : ").filter(|(name, _)| name.starts_with("md"))?;
        // The container of a firmware RAID holds only metadata, and is always inactive.
        if status.contains("external:imsm") || status.contains("external:ddf") {
            return None;
        }
        let disks =
            status.split_whitespace().find_map(|field| field.strip_prefix('[')?.strip_suffix(']')?.split_once('/'));
        let (required, active) = disks.unwrap_or(("0", "0"));
        Some(RaidArray {
            name: name.to_owned(),
            is_inactive: members.starts_with("inactive"),
            active_disks: active.parse().ok()?,
            required_disks: required.parse().ok()?,
            failed_disks: members.matches("(F)").count() as u64,
        })
    };
    mdstat.lines().zip(mdstat.lines().skip(1)).filter_map(array).collect()
}

/// Clock ticks since boot, over all cores.
#[derive(Debug, Clone, Copy)]
pub(super) struct CpuTicks {
    total: u64,
    idle: u64,
    iowait: u64,
    steal: u64,
}

impl CpuTicks {
    pub(crate) fn parse(proc_stat: &str) -> Option<Self> {
        let line = proc_stat.lines().find_map(|line| line.strip_prefix("cpu "))?;
        // The guest columns that follow the eighth are already counted in user and nice.
        let ticks: Vec<u64> = line.split_whitespace().take(8).map(str::parse).collect::<Result<_, _>>().ok()?;
        Some(Self { total: ticks.iter().sum(), idle: *ticks.get(3)?, iowait: *ticks.get(4)?, steal: *ticks.get(7)? })
    }

    pub(super) fn busy_percent_since(self, earlier: Self) -> Option<f64> {
        let elapsed = self.total.checked_sub(earlier.total).filter(|ticks| *ticks > 0)?;
        let waited = (self.idle + self.iowait).saturating_sub(earlier.idle + earlier.iowait);
        Some(elapsed.saturating_sub(waited) as f64 * 100.0 / elapsed as f64)
    }

    pub(super) fn iowait_and_steal_percent_since(self, earlier: Self) -> Option<(f64, f64)> {
        let elapsed = self.total.checked_sub(earlier.total).filter(|ticks| *ticks > 0)?;
        let share = |now: u64, then: u64| now.saturating_sub(then) as f64 * 100.0 / elapsed as f64;
        Some((share(self.iowait, earlier.iowait), share(self.steal, earlier.steal)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_gives_its_state_and_disks_and_a_container_is_none() {
        let mdstat = "Personalities : [raid0] [raid1]
md1 : active raid0 sdc2[1] sdb2[0]
      2048 blocks super 1.2 512k chunks

md0 : active raid1 sdc1[1] sdb1[0](F)
      1024 blocks super 1.2 [2/1] [_U]
      bitmap: 1/4 pages [4KB], 65536KB chunk

md2 : inactive sdd1[0](S)
      1024 blocks super 1.2

md127 : inactive sde[1](S) sdf[0](S)
      5288 blocks super external:imsm
";
        let arrays = parse_arrays(mdstat);
        let seen: Vec<_> =
            arrays.iter().map(|array| (array.name.as_str(), array.state(), array.failed_disks)).collect();
        assert_eq!(seen, [("md1", "active", 0), ("md0", "degraded", 1), ("md2", "inactive", 0)]);
    }

    #[test]
    fn pressure_comes_from_the_some_line() {
        let text =
            "some avg10=9.13 avg60=13.57 avg300=6.94 total=27569431\nfull avg10=0.00 avg60=0.00 avg300=0.00 total=0\n";
        let pressure = parse_pressure(Resource::Cpu, text).unwrap();
        assert_eq!((pressure.last_10s, pressure.last_1m, pressure.last_5m), (Some(9.13), Some(13.57), Some(6.94)));
        assert_eq!(parse_pressure(Resource::Io, ""), None);
    }

    #[test]
    fn guest_time_is_not_counted_twice() {
        let before = CpuTicks::parse("cpu  100 0 0 100 0 0 0 0 50 0\ncpu0 1 2 3").unwrap();
        let after = CpuTicks::parse("cpu  150 0 0 120 20 0 0 10 100 0\n").unwrap();
        assert_eq!(after.iowait_and_steal_percent_since(before), Some((20.0, 10.0)));
        assert_eq!(after.iowait_and_steal_percent_since(after), None);
    }
}
