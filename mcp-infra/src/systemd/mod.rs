//! This machine's units and journal, through `systemctl` and `journalctl`.

mod findings;
pub(crate) mod journal;
mod kills;
mod program;
mod surveyor;
mod units;

pub(crate) use surveyor::{Systemd, check};
