//! Several processes on one cache folder.
