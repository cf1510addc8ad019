//! What surrounds every answer's data. It is not generic, so that it is compiled once.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jiff::Timestamp;
use rmcp::ErrorData;
use rmcp::handler::server::tool::IntoCallToolResult;
use rmcp::model::{CallToolResponse, CallToolResult, ContentBlock};
use serde_json::{Map, Value};

use super::{fit, tidy};
use crate::call::{self, Call};
use crate::chart::Chart;
use crate::{Error, Result, Source, zone};

#[derive(Debug, Default)]
pub(super) struct Envelope {
    pub(super) summary: String,
    pub(super) details: Vec<String>,
    pub(super) notes: Vec<String>,
    pub(super) sources: Vec<Source>,
    pub(super) next_cursor: Option<String>,
    pub(super) as_of: Option<Timestamp>,
    pub(super) png: Option<Vec<u8>>,
    pub(super) attachment: Option<&'static str>,
}

impl Envelope {
    pub(super) async fn draw(&mut self, chart: Chart) {
        match call::blocking(move || chart.png(Call::current().data)).await.flatten() {
            Ok(None) => self.notes.push("No chart: there are no values to draw.".to_owned()),
            Ok(png) => self.png = png,
            Err(error) => self.notes.push(format!("No chart: {error}")),
        }
    }

    pub(super) fn around(&self, data: serde_json::Result<Value>, call: &Call) -> Result<Value> {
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
        let local = |prose: &String| {
            let mut prose = prose.clone();
            zone::localise(&mut prose, &call.zone);
            Value::from(prose)
        };
        let mut fields = Map::from_iter([("summary".to_owned(), local(&self.summary))]);
        if call.cursor.offset == 0 {
            fields.insert("details".to_owned(), self.details.iter().map(local).collect());
        }
        if let Value::Object(data) = data.map_err(Error::internal)? {
            fields.extend(data);
        }
        fields.insert("notes".to_owned(), notes.into_iter().map(local).collect());
        fields.insert("sources".to_owned(), serde_json::to_value(sources).map_err(Error::internal)?);
        fields.insert("next_cursor".to_owned(), self.next_cursor.as_deref().into());
        let mut json = Value::from(fields);
        tidy::tidy(&mut json, call.data);
        if let Some(Value::String(file)) = self.attachment.and_then(|field| json.get_mut(field)) {
            *file = file.replace('\n', "\r\n");
        }
        Ok(json)
    }

    pub(super) fn into_result(self, data: serde_json::Result<Value>) -> Result<CallToolResponse, ErrorData> {
        let call = Call::current();
        match self.around(data, &call) {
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
