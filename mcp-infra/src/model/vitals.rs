//! The few figures by which machines are compared.

#[derive(Clone, Debug, Default)]
pub(crate) struct Vitals {
    pub host: String,
    pub cpu_percent: Option<f64>,
    pub memory_percent: Option<u8>,
    /// Its mount point, and how full it is.
    pub fullest_disk: Option<(String, u8)>,
    pub uptime_seconds: Option<u64>,
    pub pending_updates: Option<u64>,
    pub is_reboot_pending: Option<bool>,
}

impl Vitals {
    /// Fills the gaps from another reading of the same machine.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            host: self.host,
            cpu_percent: self.cpu_percent.or(other.cpu_percent),
            memory_percent: self.memory_percent.or(other.memory_percent),
            fullest_disk: self.fullest_disk.or(other.fullest_disk),
            uptime_seconds: self.uptime_seconds.or(other.uptime_seconds),
            pending_updates: self.pending_updates.or(other.pending_updates),
            is_reboot_pending: self.is_reboot_pending.max(other.is_reboot_pending),
        }
    }
}
