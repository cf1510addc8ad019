//! The Kubernetes API. The `kube` crate reads the kubeconfig and signs in; the requests and their types are ours.

pub(crate) mod client;
mod failure;
pub(crate) mod finder;
pub(crate) mod load;
pub(crate) mod log;
mod session;
pub(crate) mod wire;
