//! No argument to any tool panics or hangs.
