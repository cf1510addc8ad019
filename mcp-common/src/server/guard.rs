//! What surrounds every tool call: checked arguments, a deadline, cancellation, and a reply even after a panic.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;
use rmcp::handler::server::tool::IntoCallToolResult;
use rmcp::model::{CallToolRequestParams, CallToolResponse};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use tokio::sync::Semaphore;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use super::Registry;
use super::idle::Idle;
use super::registry::Route;
use crate::call::{Call, Cursor};
use crate::error::ErrorKind;
use crate::metrics;
use crate::{Error, Result, schema};

const MOST_CALLS_AT_WORK: usize = 64;

pub(super) struct Guard {
    pub(super) registry: Registry,
    places: Arc<Semaphore>,
    idle: Idle,
}

impl Guard {
    pub(super) fn new(registry: Registry) -> Self {
        let idle = Idle::new(Arc::clone(&registry.caches));
        Self { registry, places: Arc::new(Semaphore::new(MOST_CALLS_AT_WORK)), idle }
    }

    pub(super) async fn call(
        &self,
        mut request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let started = Instant::now();
        let route =
            self.registry.route(&request.name).map_err(|error| ErrorData::invalid_params(error.to_string(), None))?;
        let cursor = admit(route, &mut request);
        let start = cursor.as_ref().map_or_else(|_| Cursor::first_page(0), |cursor| *cursor);
        let mut call = Call::new(&self.registry.settings, self.registry.server.data, start);
        call.listener = context.meta.get_progress_token().map(|token| (context.peer.clone(), token));
        call.alternative.clone_from(&route.alternative);
        let call = Arc::new(call);

        let work = async {
            let response = match cursor {
                Ok(_) => self.run(route, request, context.ct, call.deadline).await,
                Err(refusal) => Err(refusal),
            };
            let response = response.into_call_tool_result();
            let error = call.record().error;
            metrics::count_call(route.tool.name, error, started.elapsed());
            let outcome = error.map_or("ok", ErrorKind::label);
            tracing::info!(duration_ms = started.elapsed().as_millis(), outcome, "finished");
            self.idle.restart_countdown();
            response
        };
        Arc::clone(&call).scope(work).instrument(tracing::info_span!("call", tool = %route.tool.name)).await
    }

    async fn run(
        &self,
        route: &Route,
        request: CallToolRequestParams,
        cancelled: CancellationToken,
        deadline: Instant,
    ) -> Result<CallToolResponse> {
        let work = async {
            let place = Arc::clone(&self.places).acquire_owned().await.map_err(Error::internal)?;
            Call::current().place.get_or_init(|| place);
            match AssertUnwindSafe((route.invoke)(request)).catch_unwind().await {
                Ok(response) => response.map_err(|refusal| Error::caller(refusal.message)),
                Err(_) => {
                    Err(Error::internal(format!("`{}` panicked; the server's log has the details", route.tool.name)))
                }
            }
        };
        tokio::select! {
            biased;
            () = cancelled.cancelled() => Err(Error::caller("The call was cancelled.")),
            response = work => response,
            () = tokio::time::sleep_until(deadline) => Err(Error::operator(format!(
                "`{}` timed out after {} s. Ask for less, or raise `call_timeout_seconds` in [server].",
                route.tool.name, self.registry.settings.call_timeout_seconds
            ))),
        }
    }
}

/// Replaces the request's arguments with coerced ones, and says at which page the call starts.
fn admit(route: &Route, request: &mut CallToolRequestParams) -> Result<Cursor> {
    let given = request.arguments.take().unwrap_or_default();
    let arguments = schema::coerce_fields(given, &route.tool.parsed()?.input_schema).map_err(Error::Caller)?;
    Cursor::of_call(route.tool.name, request.arguments.insert(arguments))
}
