//! A routine that a user picks by name, and the text that it gives the model.

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use rmcp::model::{self, JsonObject, PromptArgument};
use serde_json::Value;

use super::{Arguments, Completer};
use crate::{Error, Result, text};

/// A prompt, for [`Toolset::with_prompt`](crate::Toolset::with_prompt). Two of one name fail at start.
///
/// Its arguments are text of at most 1,000 characters. Put them in the prompt with [`Arguments::quoted`] or
/// [`Arguments::pairs`], so that they stay data. A missing or unknown one, or a caller's error, is -32602.
#[must_use]
pub struct Prompt {
    pub(super) name: &'static str,
    title: &'static str,
    pub(super) description: &'static str,
    arguments: Vec<Argument>,
    pub(super) completers: Vec<(&'static str, Completer)>,
    write: Box<dyn Fn(Arguments) -> BoxFuture<'static, Result<String>> + Send + Sync>,
}

struct Argument {
    name: &'static str,
    description: &'static str,
    is_required: bool,
}

impl Prompt {
    /// `write` gives the text, once the required arguments are there. It may fail with a caller error.
    pub fn new<F>(
        name: &'static str,
        title: &'static str,
        description: &'static str,
        write: impl Fn(Arguments) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<String>> + Send + 'static,
    {
        let write = Box::new(move |arguments| write(arguments).boxed());
        Self { name, title, description, arguments: Vec::new(), completers: Vec::new(), write }
    }

    /// Some clients fill arguments by position, so add the required ones first.
    pub fn required(mut self, name: &'static str, description: &'static str) -> Self {
        self.arguments.push(Argument { name, description, is_required: true });
        self
    }

    pub fn optional(mut self, name: &'static str, description: &'static str) -> Self {
        self.arguments.push(Argument { name, description, is_required: false });
        self
    }

    /// Suggests values for one of the arguments.
    pub fn completing(mut self, argument: &'static str, completer: Completer) -> Self {
        self.completers.push((argument, completer));
        self
    }

    pub(super) fn has_argument(&self, name: &str) -> bool {
        self.arguments.iter().any(|argument| argument.name == name)
    }

    pub(super) fn definition(&self) -> model::Prompt {
        let arguments = self.arguments.iter().map(|argument| {
            PromptArgument::new(argument.name)
                .with_description(argument.description)
                .with_required(argument.is_required)
        });
        model::Prompt::new(self.name, Some(self.description), Some(arguments.collect())).with_title(self.title)
    }

    pub(super) async fn text(&self, given: JsonObject) -> Result<String> {
        let given: Vec<_> = given.into_iter().map(|(name, value)| self.admit(name, value)).collect::<Result<_>>()?;
        let arguments = Arguments::new(given)?;
        let missing = self.arguments.iter().filter(|wanted| wanted.is_required && arguments.get(wanted.name).is_none());
        let missing: Vec<_> = missing.map(|one| format!("`{}` is required: {}", one.name, one.description)).collect();
        if !missing.is_empty() {
            return Err(Error::caller(missing.join(" ")));
        }
        (self.write)(arguments).await
    }

    fn admit(&self, name: String, value: Value) -> Result<(String, String)> {
        if !self.has_argument(&name) {
            let valid: Vec<_> = self.arguments.iter().map(|argument| argument.name).collect();
            let hint = text::suggestion(&name, valid.iter().copied());
            let valid = if valid.is_empty() { "none".to_owned() } else { valid.join(", ") };
            let name = text::truncate(&name, 60);
            return Err(Error::caller(format!("Unknown argument `{name}`.{hint} Valid arguments: {valid}.")));
        }
        match value {
            Value::String(text) => Ok((name, text)),
            Value::Null => Ok((name, String::new())),
            Value::Number(_) | Value::Bool(_) => Ok((name, value.to_string())),
            Value::Array(_) | Value::Object(_) => Err(Error::caller(format!("`{name}` must be text."))),
        }
    }
}
