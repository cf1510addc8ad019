//! What a tool returns: an answer or an error.

mod envelope;
mod fit;
mod paging;
mod table;
mod tidy;

use jiff::Timestamp;
use rmcp::ErrorData;
use rmcp::handler::server::tool::IntoCallToolResult;
use rmcp::model::{CallToolResponse, CallToolResult, ContentBlock};
use serde::Serialize;
use serde_json::Value;

pub use paging::Paging;
pub use table::Table;

use self::envelope::Envelope;
use crate::call::Call;
use crate::chart::Chart;
use crate::data::tidy_text;
use crate::{Error, Result, Source};

/// As many as a listener keeps.
pub(crate) const IDEAS_IN_SUMMARY: usize = 3;

/// The name for [`Answer`] in a tool's signature: rmcp's `#[tool]` infers an output schema only
/// from a return type spelt `Result<Json<T>>`.
pub type Json<T> = Answer<T>;

/// What a tool returns. `T` is a struct whose fields sit beside `summary`.
///
/// None may be called `summary`, `details`, `notes`, `sources` or `next_cursor`, or be an `f32`. Null fields, empty lists and
/// empty tables are left out, NaN becomes null, and control characters are stripped. Add the chart, and then page: both
/// come last. An answer that is still over `max_answer_chars` loses the end of its longest lists, and says so.
#[derive(Debug)]
#[must_use]
pub struct Answer<T> {
    data: T,
    envelope: Envelope,
}

impl<T: Serialize> Answer<T> {
    /// `summary` answers the question in a sentence or three.
    pub fn new(summary: impl Into<String>, data: T) -> Self {
        Self { data, envelope: Envelope { summary: summary.into(), ..Envelope::default() } }
    }

    /// For findings of a sentence each, the most telling first. Three are the summary, and the rest are `details`.
    pub fn told(findings: Vec<String>, data: T) -> Self {
        Self::told_after(Vec::new(), findings, data)
    }

    /// The same, after sentences that stay in the summary however many they are, such as reasons to doubt the answer.
    pub fn told_after(mut essential: Vec<String>, mut lesser: Vec<String>, data: T) -> Self {
        let room = IDEAS_IN_SUMMARY.saturating_sub(essential.len());
        essential.extend(lesser.drain(..room.min(lesser.len())));
        Self::new(essential.join(" "), data).details(lesser)
    }

    /// Adds findings that the summary has no room for. Only the first page has them.
    pub fn details(mut self, findings: impl IntoIterator<Item = String>) -> Self {
        self.envelope.details.extend(findings);
        self
    }

    /// Says what was assumed, left out or missing.
    pub fn note(self, note: impl Into<String>) -> Self {
        self.notes([note.into()])
    }

    /// Adds several notes, or with an `Option` perhaps one.
    pub fn notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.envelope.notes.extend(notes);
        self
    }

    /// Names a source that is no `Upstream`, or gives the one of the same name a link.
    pub fn source(mut self, source: Source) -> Self {
        self.envelope.sources.push(source);
        self
    }

    /// Makes `now` the moment that later pages see, for a tool that did not use the call's own.
    pub fn as_of(mut self, now: Timestamp) -> Self {
        self.envelope.as_of = Some(now);
        self
    }

    /// Declares that this field, if it is set, holds a file whose lines end in CRLF. Other text loses its carriage returns.
    pub fn with_attachment(mut self, field: &'static str) -> Self {
        self.envelope.attachment = Some(field);
        self
    }

    /// Draws the chart, if there is one, on another thread. One that cannot be drawn becomes a note.
    pub async fn with_chart(mut self, chart: Option<Chart>) -> Self {
        if let Some(chart) = chart {
            self.envelope.draw(chart).await;
        }
        self
    }

    fn to_json(&self, call: &Call) -> Result<Value> {
        self.envelope.around(serde_json::to_value(&self.data), call)
    }
}

impl<T: Serialize> IntoCallToolResult for Answer<T> {
    fn into_call_tool_result(self) -> Result<CallToolResponse, ErrorData> {
        self.envelope.into_result(serde_json::to_value(&self.data))
    }
}

/// Text only: some clients check an error's `structuredContent` against the success schema.
impl IntoCallToolResult for Error {
    fn into_call_tool_result(self) -> Result<CallToolResponse, ErrorData> {
        const LONGEST_MESSAGE: usize = 2500;
        let call = Call::current();
        call.record().error = Some(self.kind());
        let mut message = self.to_string();
        tidy_text(&mut message, call.data);
        let mut message = crate::text::truncate(&message, LONGEST_MESSAGE).into_owned();
        if let (Some(alternative), Self::Operator(_) | Self::Service(_)) = (&call.alternative, self) {
            message = format!("{message} {alternative}");
        }
        Ok(CallToolResult::error(vec![ContentBlock::text(message)]).into())
    }
}
