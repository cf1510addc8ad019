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
pub mod duration;
mod error;
mod http;
pub mod net;
pub mod number;
mod schema;
mod secrets;
mod server;
#[cfg(feature = "test-support")]
pub mod testing;
pub mod text;
mod upstream;

pub use answer::{Answer, Json, Paging, Source, Table};
pub use cli::run;
pub use error::{Error, Result};
pub use secrets::{KeyBlock, mask_secrets};
pub use server::{Arguments, Check, Completer, Data, Prompt, Resource, Server, Setup, Suggestion, Toolset};
pub use upstream::{Connector, Reply, Request, Service, Stream, Upstream};
