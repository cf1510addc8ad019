//! `/mcp`: rmcp's service, with a bound on sessions and a count of the calls in flight.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use http_body_util::{BodyExt, Full};
use hyper::{Method, StatusCode, header};
use rmcp::model::ServerJsonRpcMessage;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::sync::Mutex;
use tokio_util::task::TaskTracker;

use super::body;
use super::routes::last_reply;
use crate::config::HttpSettings;
use crate::server::Handler;
use crate::transport::MAX_MESSAGE_BYTES;

pub(super) struct Mcp {
    service: StreamableHttpService<Handler, LocalSessionManager>,
    bodies: body::Reader,
    sessions: Arc<LocalSessionManager>,
    max_sessions: usize,
    /// Held from counting the sessions until the new one is among them.
    opening: Mutex<()>,
    /// Requests that will end by themselves, from their headers until their answer is written.
    calls: TaskTracker,
}

impl Mcp {
    pub(super) fn new(handler: Handler, settings: &HttpSettings) -> Self {
        let mut sessions = LocalSessionManager::default();
        sessions.session_config.keep_alive = Some(Duration::from_secs(settings.session_idle_seconds));
        let sessions = Arc::new(sessions);
        // `Access` has checked Host and Origin by now, and its refusals say what to configure.
        let config = StreamableHttpServerConfig::default()
            .disable_allowed_hosts()
            .with_max_request_body_bytes(MAX_MESSAGE_BYTES);
        Self {
            service: StreamableHttpService::new(move || Ok(handler.for_new_session()), Arc::clone(&sessions), config),
            bodies: body::Reader::new(Duration::from_secs(settings.read_timeout_seconds)),
            sessions,
            max_sessions: settings.max_sessions,
            opening: Mutex::default(),
            calls: TaskTracker::new(),
        }
    }

    pub(super) async fn serve(&self, request: Request) -> Response {
        let in_flight = self.calls.token();
        let (head, body) = request.into_parts();
        let received = match self.bodies.read(body).await {
            Ok(received) => received,
            Err(refusal) => return refusal.reply(),
        };
        if let Some(excess) = received.envelope.excess() {
            let refusal = serde_json::to_string(&ServerJsonRpcMessage::error(excess, received.envelope.id));
            let json = [(header::CONTENT_TYPE, "application/json")];
            return (StatusCode::PAYLOAD_TOO_LARGE, json, refusal.unwrap_or_default()).into_response();
        }
        // What cannot be read is rmcp's to refuse.
        let method = received.envelope.method.as_deref().unwrap_or_default();
        let is_endless = head.method == Method::GET || method == "subscriptions/listen";
        let in_flight = (!is_endless).then_some(in_flight);

        let opening = if method == "initialize" { Some(self.opening.lock().await) } else { None };
        if opening.is_some() && self.sessions.sessions.read().await.len() >= self.max_sessions {
            let reason = "Too many sessions are open. Try again later, or raise `max_sessions` in [http].";
            tracing::warn!("{reason}");
            return last_reply(StatusCode::SERVICE_UNAVAILABLE, reason);
        }
        let ends_session = head.method == Method::DELETE;
        let mut response = self.service.handle(Request::from_parts(head, Full::new(received.bytes.clone()))).await;
        // The Python SDK reports rmcp's 202 as a failure to end the session.
        if ends_session && response.status() == StatusCode::ACCEPTED {
            *response.status_mut() = StatusCode::NO_CONTENT;
        }
        response.map(|answer| {
            Body::new(answer.map_frame(move |frame| {
                let _held_while_the_body_lives = &in_flight;
                frame
            }))
        })
    }

    pub(super) async fn calls_finished(&self) {
        self.calls.close();
        self.calls.wait().await;
    }

    /// Ends every session and subscription, and any call that is still at work.
    pub(super) fn end_streams(&self) {
        self.service.config.cancellation_token.cancel();
    }
}
