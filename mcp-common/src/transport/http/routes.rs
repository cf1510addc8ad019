//! The three paths, and the checks that a request passes before any work is done for it.

use std::net::IpAddr;
use std::sync::{Arc, Weak};

use axum::Router;
use axum::extract::{Extension, Request, State};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use hyper::header::{self, HeaderValue};
use hyper::{Method, StatusCode};

use super::places::Place;
use super::{Access, Mcp};
use crate::metrics;

/// The address of this machine on which a request came in.
#[derive(Clone, Copy)]
pub(super) struct Reached(pub(super) IpAddr);

pub(super) fn router(access: Access, mcp: Arc<Mcp>) -> Router {
    let serve = any(async |State(mcp): State<Arc<Mcp>>, request: Request| mcp.serve(request).await);
    Router::new()
        .route("/mcp", serve.clone())
        .route("/mcp/", serve)
        .route("/metrics", get(async || metrics::page()))
        .route_layer(from_fn_with_state(Arc::new(access), admit))
        // Open to a load balancer, which has no token and sends any Host.
        .route("/healthz", get(async || last_reply(StatusCode::OK, "ok")))
        .fallback(async || last_reply(StatusCode::NOT_FOUND, "Nothing is here. The MCP endpoint is /mcp."))
        .with_state(mcp)
}

/// One line of text, after which the connection closes: a stranger does not get to keep one.
pub(super) fn last_reply(status: StatusCode, text: &str) -> Response {
    (status, [(header::CONNECTION, "close")], format!("{text}\n")).into_response()
}

async fn admit(
    State(access): State<Arc<Access>>,
    Extension(Reached(reached)): Extension<Reached>,
    // Weak, since rmcp may keep a request for longer than its connection lives.
    Extension(place): Extension<Weak<Place>>,
    mut request: Request,
    next: Next,
) -> Response {
    if let Err(reason) = access.check_site(request.headers(), reached) {
        tracing::info!("refused: {reason}");
        return last_reply(StatusCode::FORBIDDEN, &reason);
    }
    let origin = request.headers().get(header::ORIGIN).cloned();
    let mut response = if origin.is_some() && request.method() == Method::OPTIONS {
        preflight(&request)
    } else if access.has_token(request.headers()) {
        if let Some(place) = place.upgrade() {
            place.keep();
        }
        // rmcp hands a request's headers on to the handler, and quotes them in its own logs.
        request.headers_mut().remove(header::AUTHORIZATION);
        next.run(request).await
    } else {
        unauthorized(&request)
    };
    if let Some(origin) = origin {
        response.headers_mut().extend([
            (header::ACCESS_CONTROL_ALLOW_ORIGIN, origin),
            (header::ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static("mcp-session-id, www-authenticate")),
            (header::VARY, HeaderValue::from_static("origin")),
        ]);
    }
    response
}

/// A browser asks this before a page of an allowed origin may call, and never sends the token with it.
fn preflight(request: &Request) -> Response {
    let headers = [(header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, DELETE"), (header::CONNECTION, "close")];
    let mut response = (StatusCode::NO_CONTENT, headers).into_response();
    let asked = request.headers().get(header::ACCESS_CONTROL_REQUEST_HEADERS).cloned();
    response.headers_mut().extend(asked.map(|asked| (header::ACCESS_CONTROL_ALLOW_HEADERS, asked)));
    response
}

fn unauthorized(request: &Request) -> Response {
    let (challenge, reason) = if request.headers().contains_key(header::AUTHORIZATION) {
        (r#"Bearer realm="mcp", error="invalid_token""#, "The token is wrong.")
    } else {
        (r#"Bearer realm="mcp""#, "A token is needed.")
    };
    tracing::info!("refused: {reason}");
    let advice = format!("{reason} Send `Authorization: Bearer TOKEN`, with the server's `token` from [http].");
    ([(header::WWW_AUTHENTICATE, challenge)], last_reply(StatusCode::UNAUTHORIZED, &advice)).into_response()
}
