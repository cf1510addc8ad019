//! The protocol's methods, for both eras.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};
use rmcp::handler::server::common::reject_cursor;
use rmcp::model::{
    CacheScope, CallToolRequestParams, CallToolResponse, CompleteRequestParams, CompleteResult, DiscoverResult,
    GetPromptRequestParams, GetPromptResponse, GetPromptResult, Implementation, ListPromptsResult,
    ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams, PromptMessage,
    ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult, ResourceContents, Role, ServerCapabilities,
    ServerConfig, SubscribeRequestParams, SubscriptionFilter, Tool, UnsubscribeRequestParams,
};
use rmcp::service::{RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::catalogue::Catalogue;
use super::guard::Guard;
use super::resource::MIME_TYPE;
use super::subscriptions::{Pollers, Subscriptions, polled};
use super::{Arguments, Prompt, Registry, Resource};
use crate::call::{Call, Cursor};
use crate::{Data, Error, Result, mask_secrets};

/// The lists never change while a process lives. rmcp leaves this out for the handshake era.
const LIST_TTL_MS: u64 = 60 * 60 * 1000;
/// The user is typing, and has no use for a later reply.
const COMPLETION_PATIENCE: Duration = Duration::from_secs(3);
/// Codex gives its model `structuredContent` alone if there is any, so a chart goes to it without. The text block has the
/// same answer. Other clients keep it: Claude Code fails a call that has an output schema and no `structuredContent`.
const CODEX: &str = "codex-mcp-client";

/// A clone belongs to the same session.
#[derive(Clone)]
pub(crate) struct Handler {
    guard: Arc<Guard>,
    pollers: Arc<Pollers>,
    subscriptions: Arc<Subscriptions>,
    /// Cancelled when stdin closes, so that an open `subscriptions/listen` does not delay the exit.
    pub(crate) client_left: CancellationToken,
    leaves_tools_to_transport: bool,
}

impl Handler {
    pub(crate) fn new(registry: Registry) -> Self {
        Self {
            guard: Arc::new(Guard::new(registry)),
            pollers: Arc::default(),
            subscriptions: Arc::default(),
            client_left: CancellationToken::new(),
            leaves_tools_to_transport: false,
        }
    }

    /// For a transport that writes its own bytes. `tools/list` then gives an empty list, to be replaced with this JSON.
    pub(crate) fn hand_over_tools(&mut self) -> String {
        self.leaves_tools_to_transport = true;
        self.guard.registry.tools_as_json()
    }

    pub(crate) fn call_timeout(&self) -> Duration {
        Duration::from_secs(self.guard.registry.settings.call_timeout_seconds)
    }

    /// Shares the guard and the pollers. Its subscriptions are its own, and end when it and its clones are dropped.
    pub(crate) fn for_new_session(&self) -> Self {
        Self { subscriptions: Arc::default(), ..self.clone() }
    }

    fn catalogue(&self) -> &Catalogue {
        &self.guard.registry.catalogue
    }

    /// Runs a toolset's code as a call of its own: with a deadline, cancellation, and a reply even after a panic.
    async fn run<T>(
        &self,
        patience: Duration,
        context: &RequestContext<RoleServer>,
        work: BoxFuture<'_, Result<T>>,
    ) -> Result<T> {
        let registry = &self.guard.registry;
        let mut call = Call::new(&registry.settings, registry.server.data, Cursor::first_page(0));
        call.deadline = Instant::now() + patience;
        let work = tokio::time::timeout(patience, AssertUnwindSafe(Arc::new(call).scope(work)).catch_unwind());
        match context.ct.run_until_cancelled(work).await {
            Some(Ok(Ok(result))) => result,
            Some(Ok(Err(_))) => Err(Error::internal("a panic; the server's log has the details")),
            Some(Err(_)) => Err(Error::operator(format!("Timed out after {} s.", patience.as_secs()))),
            None => Err(Error::caller("The request was cancelled.")),
        }
    }
}

fn protocol_error(error: &Error) -> ErrorData {
    let message = mask_secrets(&error.to_string()).into_owned();
    match error {
        Error::Caller(_) => ErrorData::invalid_params(message, None),
        _ => ErrorData::internal_error(message, None),
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let server = &self.guard.registry.server;
        let mut offer = ServerCapabilities::builder().enable_tools().enable_prompts().enable_resources();
        if self.catalogue().resources().any(|resource| resource.poll_interval.is_some()) {
            offer = offer.enable_resources_subscribe();
        }
        ServerConfig::new(offer.enable_completions().build())
            .with_server_info(Implementation::new(server.name, server.version))
            .with_instructions(self.guard.registry.instructions())
    }

    async fn discover(&self, _: RequestContext<RoleServer>) -> Result<DiscoverResult, ErrorData> {
        let versions = self.supported_protocol_versions().into_owned();
        Ok(DiscoverResult::from_server_info(versions, self.get_info()).with_ttl_ms(LIST_TTL_MS))
    }

    async fn list_tools(
        &self,
        request: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        reject_cursor(request.as_ref())?;
        let routes = if self.leaves_tools_to_transport { &[] } else { self.guard.registry.routes() };
        let tools = routes.iter().map(|route| route.tool.parsed().cloned()).collect::<Result<_>>();
        Ok(ListToolsResult::with_all_items(tools.map_err(|error| protocol_error(&error))?).with_ttl_ms(LIST_TTL_MS))
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        self.guard.registry.route(name).ok()?.tool.parsed().ok().cloned()
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let is_codex = context.client_info().is_some_and(|client| client.name == CODEX);
        // Boxed, or every request would carry a call's state through each of rmcp's moves.
        let mut response = Box::pin(self.guard.call(request, context)).await?;
        if let CallToolResponse::Complete(result) = &mut response
            && is_codex
            && result.content.iter().any(|block| block.as_image().is_some())
        {
            result.structured_content = None;
        }
        Ok(response)
    }

    async fn list_prompts(
        &self,
        request: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        reject_cursor(request.as_ref())?;
        let prompts = self.catalogue().prompts().map(Prompt::definition);
        Ok(ListPromptsResult::with_all_items(prompts.collect()).with_ttl_ms(LIST_TTL_MS))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        let prompt = self.catalogue().prompt(&request.name).map_err(|error| protocol_error(&error))?;
        let patience = Duration::from_secs(self.guard.registry.settings.call_timeout_seconds);
        let text = self.run(patience, &context, prompt.text(request.arguments.unwrap_or_default()).boxed()).await;
        let message = PromptMessage::new_text(Role::User, text.map_err(|error| protocol_error(&error))?);
        Ok(GetPromptResult::new(vec![message]).with_description(prompt.description).into())
    }

    async fn list_resources(
        &self,
        request: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        reject_cursor(request.as_ref())?;
        let fixed = self.catalogue().resources().filter(|resource| resource.uri.is_fixed());
        Ok(ListResourcesResult::with_all_items(fixed.map(Resource::definition).collect()).with_ttl_ms(LIST_TTL_MS))
    }

    async fn list_resource_templates(
        &self,
        request: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        reject_cursor(request.as_ref())?;
        let templates = self.catalogue().resources().filter(|resource| !resource.uri.is_fixed());
        let templates = templates.map(Resource::template).collect();
        Ok(ListResourceTemplatesResult::with_all_items(templates).with_ttl_ms(LIST_TTL_MS))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let (resource, variables) = self.catalogue().resource(&request.uri)?;
        let answer = Box::pin(resource.read(&self.guard, &request.uri, variables, context)).await?;
        let contents = ResourceContents::text(answer.to_string(), request.uri).with_mime_type(MIME_TYPE);
        let scope = match self.guard.registry.server.data {
            Data::Public => CacheScope::Public,
            Data::Private => CacheScope::Private,
        };
        let ttl_ms = resource.lifetime.as_secs().saturating_mul(1000);
        Ok(ReadResourceResult::new(vec![contents]).with_ttl_ms(ttl_ms).with_cache_scope(scope).into())
    }

    /// Whatever goes wrong, the user just gets no suggestions.
    async fn complete(
        &self,
        request: CompleteRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CompleteResult, ErrorData> {
        let name = &request.argument.name;
        let Some(completer) = self.catalogue().completer(&request.r#ref, name) else {
            return Ok(CompleteResult::default());
        };
        let work = async {
            let mut filled = request.context.and_then(|context| context.arguments).unwrap_or_default();
            filled.insert(name.clone(), request.argument.value);
            let mut filled = Arguments::new(filled)?;
            let typed = filled.take(name).unwrap_or_default();
            completer.complete(&typed, filled).await
        };
        let found = self.run(COMPLETION_PATIENCE, &context, work.boxed()).await;
        let found = found.inspect_err(|error| tracing::debug!(outcome = error.kind().label(), name, "no completion"));
        Ok(CompleteResult::new(found.unwrap_or_default()))
    }

    async fn subscribe(
        &self,
        request: SubscribeRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        let listener = self.pollers.listen(&self.guard, &request.uri, &context.peer)?;
        self.subscriptions.add(listener, request.uri, context.peer);
        Ok(())
    }

    async fn unsubscribe(
        &self,
        request: UnsubscribeRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<(), ErrorData> {
        self.subscriptions.remove(self.catalogue().resource(&request.uri)?.0.uri.0);
        Ok(())
    }

    /// Each resource once, as the client first spelt it.
    fn accepted_subscription_filter(&self, requested: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        let mut seen = std::collections::HashSet::new();
        let mut is_new = |uri: &&String| polled(&self.guard, uri).is_ok_and(|(found, _)| seen.insert(found.uri.0));
        let mut accepted = SubscriptionFilter::new();
        accepted.resource_subscriptions =
            requested.resource_subscriptions.as_ref().map(|uris| uris.iter().filter(&mut is_new).cloned().collect());
        Some(accepted)
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let relay = async |uri: &String| {
            let Ok(mut listener) = self.pollers.listen(&self.guard, uri, &context.request_context().peer) else {
                return;
            };
            while listener.changed().await && context.sink().notify_resource_updated(uri).await.is_ok() {}
        };
        let uris = context.accepted().resource_subscriptions.as_deref().unwrap_or_default();
        let mut relays = Vec::new();
        for uri in uris {
            relays.push(relay(uri));
        }
        // With nothing to tell, this ends at once, and so does the subscription.
        context.request_context().ct.run_until_cancelled(self.client_left.run_until_cancelled(join_all(relays))).await;
        Ok(())
    }
}
