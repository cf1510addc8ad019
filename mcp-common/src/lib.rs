//! The spine of the three servers. It knows nothing of any subject.
//!
//! A server describes itself as a [`Server`], builds its [`Toolset`]s from a [`Setup`], reaches
//! outside services through an [`Upstream`], and returns an [`Answer`] or an [`Error`].

mod allocator;
mod answer;
pub mod call;
pub mod chart;
mod cli;
mod config;
mod data;
pub mod duration;
mod error;
mod metrics;
pub mod net;
pub mod number;
mod schema;
mod secrets;
mod server;
mod signals;
#[cfg(feature = "test-support")]
pub mod testing;
pub mod text;
mod transport;
mod upstream;
pub mod zone;

pub use answer::{Answer, Json, Paging, Table};
pub use call::Source;
pub use cli::run;
pub use data::Data;
pub use error::{Error, FailureCause, Result, ServiceFailure};
#[doc(hidden)]
pub use pastey::paste;
pub use secrets::{KeyBlock, mask_secrets};
pub use server::{Arguments, Check, Completer, Prompt, Resource, Server, Setup, Suggestion, Tool, Toolset};
pub use upstream::{Connector, Instance, Reply, Request, Service, Stream, Upstream};
