//! A machine's units and journal, through `systemctl` and `journalctl`.

pub(crate) mod client;
pub(crate) mod journal;
pub(crate) mod kills;
mod program;
pub(crate) mod record;
pub(crate) mod runs;
pub(crate) mod units;
