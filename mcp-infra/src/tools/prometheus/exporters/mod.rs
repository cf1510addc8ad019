//! The faults in exporters' series, for `diagnose`.

mod surveyor;
