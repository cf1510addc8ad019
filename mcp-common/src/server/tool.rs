//! One tool's function, with the types of its arguments and its answer erased.
//!
//! rmcp's own router builds every schema, so the code for them would be compiled into a server that never runs it.

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use rmcp::ErrorData;
use rmcp::handler::server::tool::IntoCallToolResult;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{CallToolResponse, JsonObject};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Answer, Error, Result};

pub(super) type Reply<'a> = BoxFuture<'a, Result<CallToolResponse, ErrorData>>;
type Start<S> = dyn Fn(&S, JsonObject) -> Result<Reply<'_>> + Send + Sync;
/// What `#[tool]` makes of an `async fn`.
type Function<S, A, T> = fn(&S, Parameters<A>) -> BoxFuture<'_, Result<Answer<T>>>;

/// A tool of a toolset whose state is `S`. [`tools!`](crate::tools) makes these.
pub struct Tool<S> {
    pub(super) name: &'static str,
    pub(super) start: Box<Start<S>>,
    #[cfg(any(test, feature = "test-support"))]
    pub(super) definition: Box<dyn Fn() -> rmcp::model::Tool + Send + Sync>,
}

impl<S: 'static> Tool<S> {
    /// `definition` is called, and so compiled, only for the test that writes `tools.json`.
    pub fn new<A: DeserializeOwned + 'static, T: Serialize + 'static>(
        name: &'static str,
        function: Function<S, A, T>,
        definition: impl Fn() -> rmcp::model::Tool + Send + Sync + 'static,
    ) -> Self {
        #[cfg(not(any(test, feature = "test-support")))]
        drop(definition);
        Self {
            name,
            start: Box::new(move |state, arguments| {
                let arguments = serde_json::from_value(arguments.into()).map_err(|error| unreadable(&error))?;
                Ok(function(state, Parameters(arguments)).map(IntoCallToolResult::into_call_tool_result).boxed())
            }),
            #[cfg(any(test, feature = "test-support"))]
            definition: Box::new(definition),
        }
    }
}

fn unreadable(error: &serde_json::Error) -> Error {
    Error::caller(format!("The arguments cannot be read: {error}."))
}

/// The `#[tool]` functions of `Self` that have these names, in the order in which they are listed.
#[macro_export]
macro_rules! tools {
    ($($name:ident),+) => {
        $crate::paste! {
            vec![$($crate::Tool::new(stringify!($name), Self::$name, Self::[<$name _tool_attr>])),+]
        }
    };
}
