//! The envelope of every answer: summary, data, notes, sources and cursor.

mod fit;
mod paging;
mod table;
mod tidy;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jiff::Timestamp;
use rmcp::ErrorData;
use rmcp::handler::server::tool::IntoCallToolResult;
use rmcp::model::{CallToolResponse, CallToolResult, ContentBlock};
use serde::Serialize;
use serde_json::Value;

pub use paging::Paging;
pub use table::Table;

use crate::call::{self, Call};
use crate::chart::Chart;
use crate::data::tidy_text;
use crate::{Error, Result, Source};

/// The name for [`Answer`] in a tool's signature: rmcp's `#[tool]` infers an output schema only
/// from a return type spelt `Result<Json<T>>`.
pub type Json<T> = Answer<T>;

/// What a tool returns. `T` is a struct whose fields sit beside `summary`.
#[derive(Debug)]
#[must_use]
pub struct Answer<T> {
    summary: String,
    data: T,
    notes: Vec<String>,
    sources: Vec<Source>,
    next_cursor: Option<String>,
    as_of: Option<Timestamp>,
    png: Option<Vec<u8>>,
    attachment: Option<&'static str>,
}

#[derive(Serialize)]
struct Envelope<'a, T> {
    summary: &'a str,
    #[serde(flatten)]
    data: &'a T,
    notes: Vec<&'a String>,
    sources: Vec<Source>,
    next_cursor: Option<&'a str>,
}

impl<T: Serialize> Answer<T> {
    /// `summary` answers the question in a sentence or three.
    pub fn new(summary: impl Into<String>, data: T) -> Self {
        Self {
            summary: summary.into(),
            data,
            notes: Vec::new(),
            sources: Vec::new(),
            next_cursor: None,
            as_of: None,
            png: None,
            attachment: None,
        }
    }

    /// Says what was assumed, left out or missing.
    pub fn note(self, note: impl Into<String>) -> Self {
        self.notes([note.into()])
    }

    /// Adds several notes, or with an `Option` perhaps one.
    pub fn notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// Names a source that is no `Upstream`, or gives the one of the same name a link.
    pub fn source(mut self, source: Source) -> Self {
        self.sources.push(source);
        self
    }

    /// Makes `now` the moment that later pages see, for a tool that did not use the call's own.
    pub fn as_of(self, now: Timestamp) -> Self {
        Self { as_of: Some(now), ..self }
    }

    /// Declares that this field, if it is set, holds a file whose lines end in CRLF. Other text loses its carriage returns.
    pub fn with_attachment(self, field: &'static str) -> Self {
        Self { attachment: Some(field), ..self }
    }

    /// Draws the chart, if there is one, on another thread. One that cannot be drawn becomes a note.
    pub async fn with_chart(self, chart: Option<Chart>) -> Self {
        let Some(chart) = chart else { return self };
        match call::blocking(move || chart.png(Call::current().data)).await.flatten() {
            Ok(None) => self.note("No chart: there are no values to draw."),
            Ok(png) => Self { png, ..self },
            Err(error) => self.note(format!("No chart: {error}")),
        }
    }

    fn to_json(&self, call: &Call) -> Result<Value> {
        let record = call.record();
        let mut notes = Vec::new();
        for note in self.notes.iter().chain(&record.notes) {
            if !notes.contains(&note) {
                notes.push(note);
            }
        }
        let mut sources = record.sources.clone();
        for source in &self.sources {
            source.clone().merge_into(&mut sources);
        }
        let envelope = Envelope {
            summary: &self.summary,
            data: &self.data,
            notes,
            sources,
            next_cursor: self.next_cursor.as_deref(),
        };
        let mut json = serde_json::to_value(envelope).map_err(Error::internal)?;
        tidy::tidy(&mut json, call.data);
        if let Some(Value::String(file)) = self.attachment.and_then(|field| json.get_mut(field)) {
            *file = file.replace('\n', "\r\n");
        }
        Ok(json)
    }
}

impl<T: Serialize> IntoCallToolResult for Answer<T> {
    fn into_call_tool_result(self) -> Result<CallToolResponse, ErrorData> {
        let call = Call::current();
        match self.to_json(&call) {
            Ok(mut json) => {
                let text = fit::text_within(&mut json, call.max_answer_chars);
                let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
                result.structured_content = Some(json);
                result.content.extend(self.png.map(|png| ContentBlock::image(STANDARD.encode(png), "image/png")));
                Ok(result.into())
            }
            Err(error) => error.into_call_tool_result(),
        }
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
        let message = crate::text::truncate(&message, LONGEST_MESSAGE);
        Ok(CallToolResult::error(vec![ContentBlock::text(message)]).into())
    }
}
