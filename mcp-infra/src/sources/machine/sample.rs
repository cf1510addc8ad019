//! Another machine's rates, from two readings of its counters.

use std::collections::HashMap;

use super::files::{Files, PrintedFiles, file_name};
use super::procfs::{CpuTicks, figure};
use crate::model::host::snapshot::{Cpu, Interface, Process};

/// Linux gives programs this unit of time on every architecture in use.
const TICKS_PER_SECOND: f64 = 100.0;

pub(super) struct Sample {
    before: PrintedFiles,
    after: PrintedFiles,
    pub seconds: f64,
}

impl Sample {
    pub(super) fn parse(printed: &str) -> Option<Self> {
        let (before, after) = printed.split_once("\nlater\n")?;
        let (before, after) = (PrintedFiles::parse(before), PrintedFiles::parse(after));
        let seconds = uptime_seconds(&after)? - uptime_seconds(&before)?;
        (seconds > 0.0).then_some(Self { before, after, seconds })
    }

    pub(super) fn cpu(&self) -> Option<Cpu> {
        let stat = self.after.read("/proc/stat")?;
        let (before, after) = (CpuTicks::parse(&self.before.read("/proc/stat")?)?, CpuTicks::parse(&stat)?);
        let (iowait_percent, steal_percent) = after.iowait_and_steal_percent_since(before).unzip();
        Some(Cpu {
            cores: stat.lines().filter(|line| !line.starts_with("cpu ")).count().max(1),
            busy_percent: after.busy_percent_since(before)?,
            sustained_percent: None,
            iowait_percent,
            steal_percent,
        })
    }

    /// Without those that never carried anything.
    pub(super) fn interfaces(&self) -> Vec<Interface> {
        let before = traffic(&self.before);
        let interface = |(name, (received, sent)): (String, (u64, u64))| {
            let (received_before, sent_before) = *before.get(&name).filter(|_| received > 0 || sent > 0)?;
            Some(Interface {
                name,
                received_bytes_per_second: received.saturating_sub(received_before) as f64 / self.seconds,
                sent_bytes_per_second: sent.saturating_sub(sent_before) as f64 / self.seconds,
            })
        };
        traffic(&self.after).into_iter().filter_map(interface).filter(Interface::leads_outside).collect()
    }

    pub(super) fn processes(&self) -> Vec<Process> {
        let process = |folder: String| {
            let (name, ticks) = name_and_ticks(&self.after, &folder)?;
            let ticks_before = name_and_ticks(&self.before, &folder).map_or(0, |(_, ticks)| ticks);
            let io = |files: &PrintedFiles| {
                let counts = files.read(&format!("{folder}/io"))?;
                Some(figure(&counts, "read_bytes:")?.saturating_add(figure(&counts, "write_bytes:")?))
            };
            let resident = self.after.read(&format!("{folder}/status")).and_then(|status| figure(&status, "VmRSS:"));
            let io_bytes =
                io(&self.after).zip(io(&self.before)).map_or(0, |(after, before)| after.saturating_sub(before));
            Some(Process {
                pid: file_name(&folder).parse().ok()?,
                name,
                cpu_percent: 100.0 * ticks.saturating_sub(ticks_before) as f64 / TICKS_PER_SECOND / self.seconds,
                resident_bytes: resident.unwrap_or(0).saturating_mul(1024),
                io_bytes_per_second: io_bytes as f64 / self.seconds,
            })
        };
        self.after.entries("/proc").into_iter().filter_map(process).collect()
    }
}

pub(super) fn uptime_seconds(files: &impl Files) -> Option<f64> {
    files.read("/proc/uptime")?.split_whitespace().next()?.parse().ok()
}

/// Bytes received and sent, by interface.
fn traffic(files: &PrintedFiles) -> HashMap<String, (u64, u64)> {
    let counts = |line: &str| {
        let (name, counts) = line.rsplit_once(':')?;
        let mut counts = counts.split_whitespace().map(|count| count.parse().ok());
        Some((name.trim().to_owned(), (counts.next()??, counts.nth(7)??)))
    };
    files.read("/proc/net/dev").unwrap_or_default().lines().filter_map(counts).collect()
}

/// A name is in brackets, and may hold brackets itself.
fn name_and_ticks(files: &PrintedFiles, folder: &str) -> Option<(String, u64)> {
    let stat = files.read(&format!("{folder}/stat"))?;
    let (name, fields) = stat.split_once('(')?.1.rsplit_once(')')?;
    let mut times = fields.split_whitespace().skip(11).map(|ticks| ticks.parse::<u64>().ok());
    Some((name.to_owned(), times.next()??.saturating_add(times.next()??)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_are_over_the_time_that_the_machine_itself_measured() {
        let reading = |step: u64| {
            let (time, busy, idle, count) = (10 + 2 * step, 300 * step, 100 * step, 1000 + 4096 * step);
            format!(
                "/proc/uptime:{time}.00 5.00\n/proc/net/dev:  eth0: {count} 1 0 0 0 0 0 0 7 1 0 0 0 0 0 0\n\
                 /proc/7/stat:7 (a) R (b) S 1 7 7 0 -1 0 0 0 0 0 {busy} 0 0 0 20\n/proc/7/status:VmRSS:\t 2048 kB\n\
                 /proc/7/io:read_bytes: {count}\n/proc/7/io:write_bytes: 0\n\
                 /proc/stat:cpu  {busy} 0 0 {idle} 0 0 0 0 0 0\n/proc/stat:cpu0 0\n/proc/stat:cpu1 0"
            )
        };
        let sample = Sample::parse(&format!("{}\nlater\n{}", reading(0), reading(1))).unwrap();
        let (cpu, process, interface) = (sample.cpu().unwrap(), &sample.processes()[0], &sample.interfaces()[0]);
        assert_eq!((cpu.cores, process.name.as_str(), process.resident_bytes), (2, "a) R (b", 2 << 20));
        let rates =
            [cpu.busy_percent, process.cpu_percent, process.io_bytes_per_second, interface.received_bytes_per_second];
        assert_eq!(format!("{rates:?}"), "[75.0, 150.0, 2048.0, 2048.0]");
    }
}
