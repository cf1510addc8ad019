//! One host's series as a snapshot.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;

use crate::model::host::forecast::Growth;
use crate::model::host::snapshot::{
    Capacity, Cpu, Disk, Interface, Load, OomKills, Pressure, Resource, Snapshot, UnreadMount, whole,
};
use crate::model::metrics::series::Series;
use crate::model::time::Window;

const NETWORK_FILE_SYSTEMS: [&str; 7] = ["nfs", "nfs4", "cifs", "smb3", "ceph", "fuse.glusterfs", "fuse.sshfs"];

/// By the names in `Hosts::readings`.
#[derive(Default)]
pub(super) struct Readings<'a>(HashMap<&'a str, Vec<&'a Series>>);

impl<'a> Readings<'a> {
    pub(super) fn add(&mut self, name: &'a str, series: &'a Series) {
        if series.last().is_finite() {
            self.0.entry(name).or_default().push(series);
        }
    }

    pub(crate) fn all(&self, name: &str) -> impl Iterator<Item = &'a Series> {
        self.0.get(name).into_iter().flatten().copied()
    }

    pub(super) fn value(&self, name: &str) -> Option<f64> {
        self.all(name).next().map(Series::last)
    }

    pub(super) fn labelled(&self, name: &str, labels: &[(&str, &str)]) -> Option<f64> {
        self.all(name).find(|series| labels.iter().all(|(name, value)| series.label(name) == *value)).map(Series::last)
    }

    pub(super) fn snapshot(&self, name: &str, period: Window) -> Snapshot {
        let capacity = |total: Option<f64>, available: Option<f64>| {
            Capacity::without_reserve(whole(total?), whole(available?.min(total?)))
        };
        // Of Linux, macOS and the BSDs.
        let swap = ["memory_SwapTotal_bytes", "memory_swap_total_bytes", "memory_swap_size_bytes"];
        let swap = swap.into_iter().find_map(|name| self.value(name));
        let free_swap =
            self.value("memory_SwapFree_bytes").or_else(|| Some(swap? - self.value("memory_swap_used_bytes")?));
        let pressure = |(resource, last_1m, last_5m)| {
            Some(Pressure {
                resource,
                last_10s: None,
                last_1m: Some(self.value(last_1m)?),
                last_5m: self.value(last_5m),
            })
        };
        let pressures = [
            (Resource::Cpu, "cpu_1m", "cpu_5m"),
            (Resource::Memory, "memory_1m", "memory_5m"),
            (Resource::Io, "io_1m", "io_5m"),
        ];
        Snapshot {
            name: name.to_owned(),
            os: self
                .all("os_info")
                .find_map(|series| series.labels.get("pretty_name").or(series.labels.get("product")))
                .map(str::to_owned),
            uptime_seconds: self.value("boot_time_seconds").map(|boot| whole(period.end.as_second() as f64 - boot)),
            cpu: self.cpu(),
            load: self.load(),
            memory: capacity(self.value("memory_total"), self.value("memory_available")),
            zfs_cache_bytes: self.value("zfs_cache").map(whole),
            swap: capacity(swap, free_swap),
            has_no_swap: swap.map(whole) == Some(0),
            pressure: pressures.into_iter().filter_map(pressure).collect(),
            disks: self.disks(),
            unread_mounts: self.all("device_error").filter(|series| series.last() > 0.0).map(unread_mount).collect(),
            interfaces: self.interfaces(),
            is_reboot_pending: self.value("reboot_required").map(|flag| flag > 0.0),
            pending_updates: self.all("pending_updates").map(|origin| whole(origin.last())).reduce(u64::saturating_add),
            oom_kills: self.value("oom_kills").map(|count| OomKills {
                count: whole(count),
                first: self.value("first_oom_kill").and_then(instant),
                within: Some(period),
            }),
            ..Snapshot::default()
        }
    }

    fn cpu(&self) -> Option<Cpu> {
        let mode = |mode| self.labelled("cpu_modes", &[("mode", mode)]);
        Some(Cpu {
            cores: usize::try_from(whole(self.value("cores")?)).ok()?,
            busy_percent: (100.0 - mode("idle")? - mode("iowait").unwrap_or(0.0)).max(0.0),
            sustained_percent: self.value("cpu_sustained").map(|percent| percent.max(0.0)),
            iowait_percent: mode("iowait"),
            steal_percent: mode("steal"),
        })
    }

    fn load(&self) -> Option<Load> {
        Some(Load { one: self.value("load1")?, five: self.value("load5")?, fifteen: self.value("load15") })
    }

    /// Each device once, writable and under its shortest path if it can be.
    fn disks(&self) -> Vec<Disk> {
        let mut disks: Vec<_> =
            self.all("size_bytes").filter_map(|size| Some((size.label("device"), self.disk(size)?))).collect();
        disks.sort_by_cached_key(|(_, disk)| (disk.read_only, disk.mount.len(), disk.mount.clone()));
        let mut unique = BTreeMap::new();
        for (device, disk) in disks {
            // "tmpfs" and the like name no device.
            let identity = if device.contains('/') { device.to_owned() } else { disk.mount.clone() };
            unique.entry((identity, disk.bytes.total)).or_insert(disk);
        }
        unique.into_values().filter(|disk| disk.file_system != "overlay" || disk.mount == "/").collect()
    }

    fn disk(&self, size: &Series) -> Option<Disk> {
        let identity = ["mountpoint", "device", "volume"].map(|name| (name, size.label(name)));
        let figure = |name| self.labelled(name, &identity);
        let available = figure("avail_bytes")?;
        Some(Disk {
            mount: mount_of(size).to_owned(),
            file_system: size.label("fstype").to_owned(),
            read_only: figure("readonly").is_some_and(|flag| flag > 0.0),
            // That takes its history, and so a rule of `exporters`.
            went_read_only: false,
            bytes: Capacity::new(
                whole(size.last()),
                whole(figure("free_bytes").unwrap_or(available)),
                whole(available),
            )?,
            inodes: figure("files")
                .zip(figure("files_free"))
                .and_then(|(total, free)| Capacity::without_reserve(whole(total), whole(free))),
            growth: Growth {
                last_hour: figure("last_hour"),
                five_hours_before: figure("five_hours_before"),
                last_day: figure("last_day"),
                day_before: figure("day_before"),
            },
        })
    }

    fn interfaces(&self) -> Vec<Interface> {
        let interface = |received: &Series| Interface {
            name: received.labels.get("device").unwrap_or(received.label("nic")).to_owned(),
            received_bytes_per_second: received.last(),
            sent_bytes_per_second: self
                .labelled("sent", &["device", "nic"].map(|name| (name, received.label(name))))
                .unwrap_or(0.0),
        };
        self.all("received").map(interface).filter(Interface::leads_outside).collect()
    }
}

/// Older exporters give no reason, and theirs is mostly a lack of permission unless the mount is remote.
fn unread_mount(error: &Series) -> UnreadMount {
    let reason = error.labels.get("device_error");
    UnreadMount {
        mount: error.label("mountpoint").to_owned(),
        reason: reason.unwrap_or("node_exporter cannot read it").to_owned(),
        is_broken: reason.map_or(NETWORK_FILE_SYSTEMS.contains(&error.label("fstype")), |reason| {
            !["permission denied", "not permitted", "no such file"].iter().any(|harmless| reason.contains(harmless))
        }),
    }
}

/// A mount point, or Windows's "C:".
pub(crate) fn mount_of(series: &Series) -> &str {
    series.labels.get("mountpoint").unwrap_or(series.label("volume"))
}

pub(crate) fn instant(unix_seconds: f64) -> Option<Timestamp> {
    Timestamp::from_second(i64::try_from(whole(unix_seconds)).ok()?).ok()
}
