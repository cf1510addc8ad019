//! What hosts did within a period: reboots, and figures that moved.

use jiff::Timestamp;

use crate::model::metrics::series::{Point, Series};
use crate::model::survey::{Finding, Origin, Scope, Severity, Topic, call};
use crate::model::time::Window;
use crate::sources::node_exporter::assemble::{instant, mount_of};
use crate::sources::node_exporter::queries::Hosts;

/// Fewer steps than this are one busy moment.
pub(super) const LEAST_STEPS: usize = 3;
/// A host's boot time shifts a little whenever its clock is set.
const SAME_BOOT_SECONDS: f64 = 60.0;

/// A percentage that is watched for moves.
#[derive(Clone, Copy)]
pub(super) enum Gauge {
    Cpu,
    Memory,
    MemoryStalls,
    IoStalls,
    Disk,
}

impl Gauge {
    pub(super) const ALL: [Self; 5] = [Self::Cpu, Self::Memory, Self::MemoryStalls, Self::IoStalls, Self::Disk];

    pub(crate) fn query(self, hosts: &Hosts) -> String {
        let percent = match self {
            Self::Cpu => hosts.either(Hosts::cpu_percent),
            Self::Memory => hosts.memory_percent(),
            Self::MemoryStalls => hosts.stalled_percent("memory"),
            Self::IoStalls => hosts.stalled_percent("io"),
            Self::Disk => hosts.either(|hosts| {
                let [available, size, free] =
                    ["avail_bytes", "size_bytes", "free_bytes"].map(|figure| hosts.disks(figure));
                format!("100 - 100 * {available} / ({size} - {free} + {available})")
            }),
        };
        format!("max by (instance, mountpoint, volume) ({percent})")
    }

    /// In percentage points.
    pub(super) fn least_move(self) -> f64 {
        match self {
            Self::Cpu => 30.0,
            Self::Memory | Self::IoStalls => 20.0,
            Self::MemoryStalls | Self::Disk => 10.0,
        }
    }

    /// The largest move within the period, against the usual level before it.
    pub(crate) fn finding(self, series: &Series, scope: &Scope) -> Option<Finding> {
        let (window, thresholds) = (scope.window, &scope.thresholds);
        let moved = largest_move(&series.points, window.start, self.least_move())?;
        let mount = mount_of(series);
        let (topic, subject, figure, threshold) = match self {
            Self::Cpu => (Topic::Cpu, "CPU".to_owned(), "CPU use", thresholds.cpu_percent),
            Self::Memory => (Topic::Memory, "memory".to_owned(), "memory use", thresholds.memory_percent.into()),
            Self::MemoryStalls => {
                (Topic::Memory, "memory".to_owned(), "time stalled for memory", thresholds.memory_pressure_percent)
            }
            Self::IoStalls => {
                (Topic::Io, "disk I/O".to_owned(), "time stalled for I/O", thresholds.io_pressure_percent)
            }
            Self::Disk => {
                (Topic::Disk(mount.to_owned()), format!("disk {mount}"), "disk use", thresholds.disk_percent.into())
            }
        };
        // A peak that has passed is no fault of the present.
        let level = if scope.wants_present && moved.ended.is_none() { moved.last } else { moved.to };
        Some(Finding {
            severity: if moved.to > moved.from && level >= threshold { Severity::Warning } else { Severity::Info },
            topic,
            subject,
            evidence: format!("{figure} {}", moved.describe()),
            ended: moved.ended,
            ..event(series, moved.began, window)
        })
    }
}

/// From a series of boot times.
pub(super) fn reboots(series: &Series, window: Window) -> Vec<Finding> {
    let mut boots: Vec<_> = series.points.iter().map(|point| point.value).collect();
    boots.dedup_by(|later, earlier| (*later - *earlier).abs() < SAME_BOOT_SECONDS);
    boots.into_iter().filter_map(instant).map(|boot| event(series, boot, window)).collect()
}

fn event(series: &Series, since: Timestamp, window: Window) -> Finding {
    let instance = series.label("instance");
    Finding {
        severity: Severity::Warning,
        topic: Topic::Other(format!("boot at {since}")),
        origin: Origin::Measured,
        host: Some(instance.to_owned()),
        subject: "reboot".to_owned(),
        evidence: "the host booted".to_owned(),
        since: Some(since),
        ended: Some(since),
        next: look_back(instance, window),
    }
}

/// The call that shows what a host did in a period.
pub(super) fn look_back(instance: &str, window: Window) -> String {
    let selector = format!("{{instance=\"{}\"}}", instance.escape_default());
    let [start, end] = [window.start, window.end].map(|time| format!("{time:.0}"));
    call("find_anomalies", &[("selector", &selector), ("since", &start), ("until", &end)])
}

struct Move {
    from: f64,
    /// The furthest that it went.
    to: f64,
    /// At the end of the period.
    last: f64,
    began: Timestamp,
    ended: Option<Timestamp>,
}

impl Move {
    fn describe(&self) -> String {
        let (verb, extreme) = if self.to > self.from { ("rose", "peak") } else { ("fell", "low") };
        let [from, to, last] = [self.from, self.to, self.last].map(|percent| format!("{:.0}%", percent.max(0.0)));
        match self.ended {
            Some(_) => format!("{verb} from {from} to {to} for a time, and ended the period at {last}"),
            None if to == last => format!("{verb} from {from} to {last}"),
            None => format!("{verb} from {from} to {last}, after a {extreme} of {to}"),
        }
    }
}

fn largest_move(points: &[Point], start: Timestamp, least: f64) -> Option<Move> {
    let (before, within) =
        points.split_at(points.partition_point(|point| point.time() < start).max(1).min(points.len()));
    let mut usual: Vec<_> = before.iter().map(|point| point.value).collect();
    usual.sort_by(f64::total_cmp);
    let from = *usual.get(usual.len() / 2)?;
    let side = |point: &Point| ((point.value - from).abs() >= least).then_some(point.value > from);
    let distance = |value: f64| (value - from).abs();
    let runs =
        within.chunk_by(|a, b| side(a) == side(b)).filter(|run| run.len() >= LEAST_STEPS && side(&run[0]).is_some());
    let moves = runs.filter_map(|run| {
        let to = run.iter().map(|point| point.value).max_by(|a, b| distance(*a).total_cmp(&distance(*b)))?;
        let run_end = run.last()?.unix_ms;
        let ended = within.iter().find(|point| point.unix_ms > run_end).map(|point| point.time());
        Some(Move { from, to, last: within.last()?.value, began: run[0].time(), ended })
    });
    moves.max_by(|a, b| distance(a.to).total_cmp(&distance(b.to)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn move_of(values: &[f64]) -> Option<Move> {
        let points: Vec<_> =
            values.iter().zip(0..).map(|(value, second)| Point { unix_ms: second * 1000, value: *value }).collect();
        largest_move(&points, Timestamp::from_second(3).unwrap(), 30.0)
    }

    fn moved(values: &[f64]) -> Option<(f64, f64, i64, Option<i64>)> {
        let moved = move_of(values)?;
        Some((moved.from, moved.to, moved.began.as_second(), moved.ended.map(Timestamp::as_second)))
    }

    #[test]
    fn a_move_has_a_beginning_and_perhaps_an_end() {
        assert_eq!(moved(&[10.0, 90.0, 10.0, 12.0, 80.0, 95.0, 85.0, 11.0]), Some((10.0, 95.0, 4, Some(7))));
        assert_eq!(moved(&[70.0, 70.0, 70.0, 5.0, 4.0, 5.0]), Some((70.0, 4.0, 3, None)));
    }

    #[test]
    fn a_busy_moment_is_no_move() {
        assert_eq!(moved(&[10.0, 10.0, 10.0, 99.0, 10.0, 99.0, 99.0, 10.0]), None);
        assert_eq!(moved(&[]), None);
    }

    #[test]
    fn a_past_peak_is_told_from_the_last_level() {
        let said = |last| move_of(&[7.0, 7.0, 7.0, 40.0, 54.0, 50.0, last]).unwrap().describe();
        assert_eq!(said(46.0), "rose from 7% to 46%, after a peak of 54%");
        assert_eq!(said(60.0), "rose from 7% to 60%");
        assert_eq!(said(9.0), "rose from 7% to 54% for a time, and ended the period at 9%");
    }
}
