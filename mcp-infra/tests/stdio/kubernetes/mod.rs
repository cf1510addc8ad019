//! Kubernetes, against a mock API server.

mod access;
pub(crate) mod cluster;
mod findings;
