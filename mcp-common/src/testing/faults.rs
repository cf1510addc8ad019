//! Puts an outside service through every fault.
