//! One subject's tools, prompts, resources and checks, with the type of their state erased.

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use rmcp::handler::server::tool::IntoCallToolResult;
use rmcp::model::CallToolRequestParams;

use super::tool::Reply;
use super::{Prompt, Resource, Tool};
use crate::{Error, Result};

pub(super) type Invoke = Arc<dyn Fn(CallToolRequestParams) -> Reply<'static> + Send + Sync>;
pub(crate) type Probe = Box<dyn Fn() -> BoxFuture<'static, Result<Check>> + Send + Sync>;

/// The tools of one subject, which the operator can switch off together, with their prompts and resources.
///
/// A tool is a `#[tool]` function, named in [`tools!`](crate::tools). Its doc comment and those of its arguments are what the model
/// reads; schemas carry no `default`, so say it there. Arguments are `String`, integers, `f64`, `bool`, plain enums, and
/// `Vec`s and `Option`s of those. Dates and names are `String`s that the tool parses. Shared ones are a struct with
/// `#[serde(flatten)]`.
///
/// Before a tool runs, its arguments are coerced to its schema: `"3"` and `3.0` become 3, 44 becomes `"44"`, JSON text
/// or a lone value becomes a list, `""` is unset, and an enum's value may have any case or separator. Unknown
/// arguments are refused, and `#[schemars(range(..))]` is enforced. Text is limited to 64 kB and a list to 1,000 items,
/// unless `#[schemars(length(max))]` says otherwise. The call then has a deadline, is dropped when it is cancelled, and
/// gives an error if it panics.
#[must_use]
pub struct Toolset {
    pub(crate) name: &'static str,
    #[cfg(any(test, feature = "test-support"))]
    pub(super) definitions: Box<dyn Fn() -> Vec<rmcp::model::Tool>>,
    pub(super) invoke: Invoke,
    pub(super) alternative: Option<Arc<str>>,
    pub(super) checks: Vec<(String, Probe)>,
    pub(super) prompts: Vec<Prompt>,
    pub(super) resources: Vec<Resource>,
}

/// What `doctor` found, when it found no fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Check {
    /// What the service answered.
    Working(String),
    /// Why it was not asked: it is not configured, or switched off.
    Skipped(String),
}

impl Toolset {
    /// `name` follows the server's prefix in `disabled_toolsets`: "docker" for "infra.docker".
    /// Tools are listed group by group.
    pub fn new<S: Send + Sync + 'static, const N: usize>(
        name: &'static str,
        state: S,
        groups: [fn() -> Vec<Tool<S>>; N],
    ) -> Self {
        let tools = move || groups.into_iter().flat_map(|group| group());
        let state = Arc::new(state);
        let invoke: Invoke = Arc::new(move |request| {
            let (state, tool) = (Arc::clone(&state), tools().find(|tool| tool.name == request.name));
            let call = async move {
                let tool = tool.ok_or_else(|| Error::internal("`tools.json` lists a tool that the code lacks"));
                match tool.and_then(|tool| (tool.start)(&state, request.arguments.unwrap_or_default())) {
                    Ok(reply) => reply.await,
                    Err(error) => error.into_call_tool_result(),
                }
            };
            call.boxed()
        });
        Self {
            name,
            #[cfg(any(test, feature = "test-support"))]
            definitions: Box::new(move || tools().map(|tool| (tool.definition)()).collect()),
            invoke,
            alternative: None,
            checks: Vec::new(),
            prompts: Vec::new(),
            resources: Vec::new(),
        }
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    /// A sentence that names a tool which can still answer, for when this toolset's service is off or fails.
    pub fn with_alternative(self, sentence: Option<String>) -> Self {
        Self { alternative: sentence.map(Arc::from), ..self }
    }

    /// Adds a routine that the user picks by name.
    pub fn with_prompt(mut self, prompt: Prompt) -> Self {
        self.prompts.push(prompt);
        self
    }

    /// Adds a resource, or a template if its URI has variables.
    pub fn with_resource(mut self, resource: Resource) -> Self {
        self.resources.push(resource);
        self
    }

    /// Gives `doctor` a line for `service`: one real request through `client`, parsed, past the caches.
    pub fn with_check<C, F>(mut self, service: impl Into<String>, client: C, check: fn(C) -> F) -> Self
    where
        C: Clone + Send + Sync + 'static,
        F: Future<Output = Result<Check>> + Send + 'static,
    {
        self.checks.push((service.into(), Box::new(move || check(client.clone()).boxed())));
        self
    }
}
