//! One request on the wire: a token for each try, bounded retries, and a capped body.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use reqwest::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, HeaderValue, LOCATION, RETRY_AFTER};
use reqwest::{Client, Response, StatusCode};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{Instant, timeout_at};
use url::Url;

use super::clients::MOST_REDIRECTS;
use super::failure::{self, FailedTry};
use super::ledger::LONGEST_PAUSE;
use super::{Endpoint, Reply, Request};
use crate::call::{self, Call};
use crate::metrics::UpstreamRequest;
use crate::{Error, FailureCause, Result};

const MOST_TRIES: u32 = 3;
const FIRST_BACKOFF: Duration = Duration::from_millis(200);
/// After decompression.
pub(super) const MAX_BODY_BYTES: usize = 64 << 20;
/// A request gives up this long before the call must, so that the call can still answer.
const TIME_TO_ANSWER: Duration = Duration::from_millis(300);

/// The start of an error's body is read for so long, and up to this size. A credential may lie across two pieces.
const EXPLANATION: (Duration, usize) = (Duration::from_millis(500), 16 << 10);

/// Held for as long as a request is in flight.
pub(super) type Turn = OwnedSemaphorePermit;

pub(super) async fn send(endpoint: &Endpoint, request: &Request, url: &Url) -> Result<Reply> {
    with_retries(endpoint, request, url, |response, turn| read_whole(endpoint, response, turn)).await
}

pub(super) async fn send_without_token(endpoint: &Endpoint, request: &Request, url: &Url) -> Result<Reply> {
    keep_trying(endpoint, request, url, None, |response, turn| read_whole(endpoint, response, turn)).await
}

/// Logs in first, where the service has a login. `finish` takes each try's response, within that try's timeout.
pub(super) async fn with_retries<T, F>(
    endpoint: &Endpoint,
    request: &Request,
    url: &Url,
    finish: impl Fn(Response, Turn) -> F,
) -> Result<T>
where
    F: Future<Output = Result<T, FailedTry>>,
{
    let Some(login) = &endpoint.login else {
        return keep_trying(endpoint, request, url, None, finish).await;
    };
    let token = login.token(endpoint, None).await?;
    match keep_trying(endpoint, request, url, Some(&token.header), &finish).await {
        Err(refusal) if refusal.status() == Some(401) => {
            let renewed = login.token(endpoint, Some(&token)).await?;
            keep_trying(endpoint, request, url, Some(&renewed.header), &finish).await
        }
        outcome => outcome,
    }
}

async fn keep_trying<T, F>(
    endpoint: &Endpoint,
    request: &Request,
    url: &Url,
    token: Option<&HeaderValue>,
    finish: impl Fn(Response, Turn) -> F,
) -> Result<T>
where
    F: Future<Output = Result<T, FailedTry>>,
{
    let client = endpoint.clients.for_url(url)?;
    let deadline = Call::current().deadline - TIME_TO_ANSWER;
    let mut tries = 0;
    loop {
        let turn = take_turn(endpoint, deadline).await?;
        tries += 1;
        let timeout = patience(endpoint);
        let attempt = async { finish(exchange(&client, endpoint, request, url, token).await?, turn).await };
        let outcome = tokio::time::timeout(timeout, attempt).await;
        let failure = match outcome.unwrap_or_else(|_| Err(failure::timed_out(endpoint, timeout))) {
            Ok(reply) => return Ok(reply),
            Err(failure) => failure,
        };
        tracing::debug!(service = endpoint.name, tries, error = %failure.error, "request failed");
        let backoff = (FIRST_BACKOFF * 2_u32.pow(tries - 1)).mul_f64(1.0 + fastrand::f64() / 2.0);
        if let Some(pause) = failure.retry_after {
            endpoint.limiter.pause(pause);
        }
        let wait = backoff.max(failure.retry_after.unwrap_or_default());
        if !(failure.is_transient && request.may_retry && tries < MOST_TRIES && Instant::now() + wait < deadline) {
            return Err(failure.error);
        }
        tokio::time::sleep(wait).await;
    }
}

/// A token of the rate limit, and a place among the requests in flight.
async fn take_turn(endpoint: &Endpoint, deadline: Instant) -> Result<Turn> {
    let token = async || endpoint.limiter.acquire(deadline).await.map_err(|wait| failure::over_limit(endpoint, wait));
    token().await?;
    if let Ok(turn) = Arc::clone(&endpoint.turns).try_acquire_owned() {
        return Ok(turn);
    }
    let turn = timeout_at(deadline, Arc::clone(&endpoint.turns).acquire_owned()).await;
    let turn = turn
        .map_err(|_| endpoint.failure(FailureCause::Timeout, "timed out: it is still busy with earlier requests."))?;
    // That token was for an earlier moment. Without a new one, all who waited could go at once.
    token().await?;
    turn.map_err(Error::internal)
}

/// How long to wait for the service from now.
pub(super) fn patience(endpoint: &Endpoint) -> Duration {
    endpoint.timeout.min(call::time_left().saturating_sub(TIME_TO_ANSWER))
}

async fn exchange(
    client: &Client,
    endpoint: &Endpoint,
    request: &Request,
    url: &Url,
    token: Option<&HeaderValue>,
) -> Result<Response, FailedTry> {
    let builder = match &request.form {
        Some(form) => {
            client.post(url.clone()).header(CONTENT_TYPE, "application/x-www-form-urlencoded").body(form.clone())
        }
        None => client.get(url.clone()),
    };
    let mut headers = endpoint.headers.clone();
    headers.extend(token.map(|token| (AUTHORIZATION, token.clone())));
    let builder = builder.header(ACCEPT, request.accept).headers(headers);
    let mut counted = UpstreamRequest { service: endpoint.service.section, status: None };
    let unreachable = |error| failure::unreachable(endpoint, error);
    let mut response = match &endpoint.carrier {
        Some(carry) => carry(builder.build().map_err(unreachable)?).await.map_err(|error| FailedTry {
            error,
            is_transient: false,
            retry_after: None,
        })?,
        None => builder.send().await.map_err(unreachable)?,
    };
    for _ in 0..MOST_REDIRECTS {
        let Some(target) = secure_redirect(&response).filter(|_| request.may_leave_origin) else { break };
        let client = endpoint.clients.for_url(&target);
        let client = client.map_err(|error| FailedTry { error, is_transient: false, retry_after: None })?;
        let sent = client.get(target).header(ACCEPT, request.accept).send().await;
        response = sent.map_err(unreachable)?;
    }
    let status = response.status();
    counted.status = Some(status);
    tracing::debug!(service = endpoint.name, path = url.path(), status = status.as_u16(), "reply");
    let is_token_refused = token.is_some() && status == StatusCode::UNAUTHORIZED;
    if status.is_success() || (request.expected.contains(&status.as_u16()) && !is_token_refused) {
        return Ok(response);
    }
    let (mut explanation, until) = (Vec::new(), Instant::now() + EXPLANATION.0);
    while explanation.len() < EXPLANATION.1
        && let Ok(Ok(Some(piece))) = timeout_at(until, response.chunk()).await
    {
        explanation.extend(piece);
    }
    Err(failure::refused(endpoint, &response, &explanation, retry_after(&response)))
}

/// Where a redirect leads, if that is an HTTPS address with no login in it.
fn secure_redirect(response: &Response) -> Option<Url> {
    let location = response.headers().get(LOCATION).filter(|_| response.status().is_redirection())?;
    let target = response.url().join(location.to_str().ok()?).ok()?;
    (target.scheme() == "https" && target.username().is_empty() && target.password().is_none()).then_some(target)
}

async fn read_whole(endpoint: &Endpoint, mut response: Response, _turn: Turn) -> Result<Reply, FailedTry> {
    let announced = response.content_length().map_or(0, |length| usize::try_from(length).unwrap_or(usize::MAX));
    if announced > MAX_BODY_BYTES {
        return Err(failure::too_large(endpoint));
    }
    let mut body = Vec::with_capacity(announced);
    while let Some(chunk) = response.chunk().await.map_err(|error| failure::cut_off(endpoint, error))? {
        if body.len() + chunk.len() > MAX_BODY_BYTES {
            return Err(failure::too_large(endpoint));
        }
        body.extend_from_slice(&chunk);
        // What is inflated from bytes at hand never waits, so no timeout or cancellation could end it.
        tokio::task::coop::consume_budget().await;
    }
    Ok(Reply::new(endpoint, response.status().as_u16(), body.into()))
}

/// The header holds seconds or a date.
fn retry_after(response: &Response) -> Option<Duration> {
    let text = response.headers().get(RETRY_AFTER)?.to_str().ok()?.trim();
    let pause = text.parse().map(Duration::from_secs).ok().or_else(|| {
        let until = jiff::fmt::rfc2822::parse(text).ok()?.timestamp();
        until.duration_since(Timestamp::now()).try_into().ok()
    })?;
    Some(pause.min(LONGEST_PAUSE))
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use rustls::pki_types::PrivateKeyDer;
    use rustls::{ServerConfig, ServerConnection, StreamOwned};
    use wiremock::matchers::path;
    use wiremock::{Mock, MockServer, ResponseTemplate};

    use super::*;
    use crate::net::Trust;
    use crate::upstream::{Caches, Clients};
    use crate::{Connector, Data, Instance, Service};

    static SHOP: Service = Service::new("Shop", "shop");

    /// The address of an HTTPS server that answers with the head of the request, and the trust that it needs.
    fn secure_echo() -> (String, Trust) {
        let own = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let key = PrivateKeyDer::Pkcs8(own.signing_key.serialize_der().into());
        let config = ServerConfig::builder_with_provider(Arc::new(rustls::crypto::aws_lc_rs::default_provider()));
        let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let config = Arc::new(config.with_single_cert(vec![own.cert.der().clone()], key).unwrap());
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("https://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                let mut stream = StreamOwned::new(ServerConnection::new(Arc::clone(&config)).unwrap(), socket);
                let lines = BufReader::new(&mut stream).lines().map_while(Result::ok);
                let head: String = lines.take_while(|line| !line.is_empty()).collect();
                write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{head}", head.len()).ok();
            }
        });
        (url, Trust::from_pem(own.cert.pem().as_bytes()).unwrap())
    }

    #[tokio::test]
    async fn a_download_follows_redirects_to_https_alone_and_without_credentials() {
        let (shop, plain) = (MockServer::builder().start().await, MockServer::builder().start().await);
        let (secure, trust) = secure_echo();
        for (from, to) in [("/a", "/b".to_owned()), ("/b", format!("{secure}/file?sig=1")), ("/plain", plain.uri())] {
            let redirect = ResponseTemplate::new(302).insert_header("location", to);
            Mock::given(path(from)).respond_with(redirect).mount(&shop).await;
        }
        let instance = Instance::at_url("Shop", shop.uri().parse().unwrap()).with_trust(trust);
        let instance = instance.with_header("Authorization", "Bearer sesame").with_header("X-Tenant", "north");
        let caches = Arc::new(Caches::new(Data::Public, 1 << 20, None));
        let upstream = Connector::new(caches, Arc::new(Clients::new("test".into()))).connect(&SHOP, instance).unwrap();
        let ask = async |request| upstream.fetch(request, |reply| Ok(reply.text()?.to_lowercase())).await;

        let head = ask(Request::get(["a"]).following_redirects()).await.unwrap();
        assert!(head.starts_with("get /file?sig=1"), "{head}");
        assert!(!head.contains("authorization") && !head.contains("x-tenant"), "{head}");
        for request in [Request::get(["a"]), Request::get(["plain"]).following_redirects()] {
            assert_eq!(ask(request).await.unwrap_err().status(), Some(302));
        }
        assert!(plain.received_requests().await.unwrap().is_empty());
    }
}
