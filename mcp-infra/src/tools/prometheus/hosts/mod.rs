//! The node_exporter hosts, for `diagnose`.

mod history;
mod surveyor;
