//! The table of rules that find faults in exporters' series, with no alert rule written.

pub(crate) mod live_rule;
pub(crate) mod rule;
pub(crate) mod table;
pub(crate) mod template;
