//! A URI whose content is the answer of one of the tools.

use std::time::Duration;

use rmcp::model::{self, CallToolRequestParams, CallToolResponse};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use serde_json::{Value, json};

use super::guard::Guard;
use super::uri::{self, Template};
use super::{Arguments, Completer};
use crate::call::{Call, Ending};
use crate::error::ErrorKind;
use crate::text;

pub(super) const MIME_TYPE: &str = "application/json";

/// A resource or a resource template, for [`Toolset::with_resource`](crate::Toolset::with_resource).
#[must_use]
pub struct Resource {
    pub(super) uri: Template,
    name: &'static str,
    description: &'static str,
    pub(super) tool: &'static str,
    arguments: fn(&Arguments) -> Value,
    pub(super) completers: Vec<(&'static str, Completer)>,
    pub(super) lifetime: Duration,
    pub(super) poll_interval: Option<Duration>,
}

impl Resource {
    /// A read calls `tool`, which is of the same toolset, with each variable as the argument of that name.
    ///
    /// A variable is a whole segment or an optional query parameter: `books://{author}/{title}{?edition}`.
    pub fn new(uri: &'static str, name: &'static str, description: &'static str, tool: &'static str) -> Self {
        Self {
            uri: Template(uri),
            name,
            description,
            tool,
            arguments: Arguments::to_json,
            completers: Vec::new(),
            lifetime: Duration::ZERO,
            poll_interval: None,
        }
    }

    /// Builds the tool's arguments, a JSON object, when they are not just the variables. A null is unset.
    pub fn arguments(self, arguments: fn(&Arguments) -> Value) -> Self {
        Self { arguments, ..self }
    }

    /// Suggests values for one of the variables.
    pub fn completing(mut self, variable: &'static str, completer: Completer) -> Self {
        self.completers.push((variable, completer));
        self
    }

    /// How long a client may keep what it read. By default, not at all.
    pub fn fresh_for(self, lifetime: Duration) -> Self {
        Self { lifetime, ..self }
    }

    /// Lets clients subscribe to a URI without variables. While any does, the tool is called at this interval, and
    /// they are told when its [`fingerprint`](crate::call::fingerprint) changes.
    pub fn polled_every(self, interval: Duration) -> Self {
        Self { poll_interval: Some(interval), ..self }
    }

    pub(super) fn definition(&self) -> model::Resource {
        model::Resource::new(self.uri.0, self.name).with_description(self.description).with_mime_type(MIME_TYPE)
    }

    pub(super) fn template(&self) -> model::ResourceTemplate {
        model::ResourceTemplate::new(self.uri.0, self.name).with_description(self.description).with_mime_type(MIME_TYPE)
    }

    /// The tool's answer. What the tool blames on its caller, such as a law that does not exist, is not found.
    pub(super) async fn read(
        &self,
        guard: &Guard,
        uri: &str,
        variables: Arguments,
        context: RequestContext<RoleServer>,
    ) -> Result<Value, ErrorData> {
        let (response, ending) = self.call(guard, variables, context).await;
        let CallToolResponse::Complete(result) = response? else {
            return Err(ErrorData::internal_error("The tool gave no answer.", None));
        };
        let Some(mut answer) = result.structured_content else {
            let message = result.content.first().and_then(|block| block.as_text()).map_or("", |block| &block.text);
            return Err(if ending.error == Some(ErrorKind::Caller) {
                not_found(uri, message)
            } else {
                ErrorData::internal_error(message.to_owned(), Some(json!({"uri": uri})))
            });
        };
        if let Some(cursor) = answer["next_cursor"].as_str() {
            answer["next_uri"] = uri::with_cursor(uri, cursor).into();
        }
        Ok(answer)
    }

    pub(super) async fn call(
        &self,
        guard: &Guard,
        mut variables: Arguments,
        context: RequestContext<RoleServer>,
    ) -> (Result<CallToolResponse, ErrorData>, Ending) {
        let cursor = variables.take(uri::CURSOR);
        let mut arguments = (self.arguments)(&variables).as_object().cloned().unwrap_or_default();
        arguments.extend(cursor.map(|cursor| (uri::CURSOR.to_owned(), cursor.into())));
        arguments.retain(|_, value| !value.is_null());
        Call::observe(guard.call(CallToolRequestParams::new(self.tool).with_arguments(arguments), context)).await
    }
}

/// rmcp gives it the code of the client's era.
pub(super) fn not_found(uri: &str, reason: &str) -> ErrorData {
    let data = json!({"uri": text::truncate(uri, 8000)});
    ErrorData::resource_not_found(format!("Resource not found. {reason}"), Some(data))
}
