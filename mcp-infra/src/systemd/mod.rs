//! This machine's units and journal, through `systemctl` and `journalctl`.

mod course;
mod findings;
pub(crate) mod journal;
mod kills;
mod program;
mod record;
mod surveyor;
mod trouble;
mod units;

pub(crate) use surveyor::{Systemd, check};
