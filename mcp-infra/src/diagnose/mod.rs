//! One verdict from every source.

mod sources;
