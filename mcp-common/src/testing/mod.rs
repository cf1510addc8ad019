//! Drives a server's real binary from its tests, and checks every result that comes back.
//!
//! Start from a [`Sandbox`]. These helpers fail a test by panicking.
//!
//! - Bound a server's [`Usage`], and not elapsed time, which depends on the machine's load.
//! - Start a mock with `MockServer::builder().start()`: a pooled one may see an earlier test's late request.
//! - A new endpoint gets a [`Probe`] in its server's `tests/stdio/service_faults.rs`.
//! - [`check_any_input`] gets further with a new tool if the server's `any_input.rs` lists arguments that mocks answer.
//! - On Linux, every tool's help, example and questions are also shown on a pseudo-terminal, and must fit 80 columns.
//! - `tests/questions.toml` holds users' questions, which the `recordings` and `real_servers` suites ask.
//! - A sandbox sends every address outside loopback to a proxy that refuses. `.env("NO_PROXY", "*")` lifts that.
#![expect(clippy::expect_used, clippy::panic, clippy::missing_panics_doc, reason = "this is test code")]

mod any_input;
mod arguments;
mod chart;
mod contract;
mod examples;
mod faults;
mod first_contact;
mod generated;
mod http;
mod imports;
mod layout;
mod process;
mod questions;
mod reference;
mod released;
mod replay;
mod sandbox;
mod session;
#[cfg(target_os = "linux")]
mod terminal;
mod usage;

use serde_json::{Map, Value};

pub use any_input::check_any_input;
pub use chart::Picture;
pub use contract::check_contract;
pub use examples::check_examples;
pub use faults::{Fault, Mocked, Probe, check_faults};
pub use generated::check_tool_list;
pub use http::{HttpClient, HttpReply, HttpServer};
pub use layout::check_layout;
pub use released::{check_released, released, use_released_cache};
pub use replay::{Replay, recordings};
pub use sandbox::Sandbox;
pub use session::{Era, Session};
pub use usage::{Usage, assert_grows_linearly};

/// A table of an answer, as one object for each row.
pub fn rows(table: &Value) -> Vec<Value> {
    let (Some(columns), Some(rows)) = (table["columns"].as_array(), table["rows"].as_array()) else {
        panic!("not a table: {table}");
    };
    let names = || columns.iter().filter_map(Value::as_str).map(str::to_owned);
    let cells = |row: &Value| row.as_array().expect("a row is a list").clone();
    rows.iter().map(|row| names().zip(cells(row)).collect::<Map<_, _>>().into()).collect()
}

/// An answer's summary and details, as one text.
pub fn told(answer: &Value) -> String {
    let details = answer["details"].as_array().into_iter().flatten();
    [&answer["summary"]].into_iter().chain(details).filter_map(Value::as_str).collect::<Vec<_>>().join(" ")
}

/// An answer's size as a client sees it.
pub fn chars(answer: &Value) -> usize {
    answer.to_string().chars().count()
}

/// Fails unless the text, or the JSON of any other value, holds every one of `parts`.
#[track_caller]
pub fn assert_mentions(said: impl Into<Value>, parts: &[&str]) {
    let said = said.into();
    let text = said.as_str().map_or_else(|| said.to_string(), str::to_owned);
    for part in parts {
        assert!(text.contains(part), "{part:?} is missing from: {text}");
    }
}
