//! The two ways in which clients reach a server: stdio and Streamable HTTP.

mod envelope;
pub(crate) mod http;
mod output;
mod stdio;

use envelope::{Envelope, MAX_BYTES as MAX_MESSAGE_BYTES};
pub(crate) use stdio::serve_stdio;
