//! Trades a username and password for a bearer token, which is kept in memory only.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use jiff::Timestamp;
use reqwest::header::HeaderValue;
use serde_json::Value;
use tokio::time::Instant;
use url::Url;

use super::endpoint::sensitive;
use super::{Endpoint, Reply, Request, send};
use crate::{Error, Result};

const UNSTATED_LIFETIME: Duration = Duration::from_hours(1);
const WRONG_LOGIN: &[u16] = &[400, 401, 403, 422];
/// A request may still be under way with a token that has been replaced.
const TOKENS_MASKED: usize = 4;

#[derive(Clone)]
pub(super) struct Token {
    pub(super) header: HeaderValue,
    /// By the wall clock, which runs on while a laptop sleeps.
    renew_at: Timestamp,
}

struct Attempt {
    ended: Instant,
    outcome: Result<Token>,
}

pub(super) struct Login {
    url: Url,
    request: Request,
    /// Locked during a login, so that concurrent calls wait for that one.
    latest: tokio::sync::Mutex<Option<Attempt>>,
    issued: Mutex<Vec<String>>,
}

impl Login {
    pub(super) fn new(base: &Url, path: &str, username: &str, password: &str) -> Self {
        let mut url = base.clone();
        url.set_path(path);
        let request = Request::post_form([path], [("username", username), ("password", password)]);
        Self {
            url,
            request: request.expecting(WRONG_LOGIN),
            latest: tokio::sync::Mutex::default(),
            issued: Mutex::default(),
        }
    }

    /// A token that is not about to expire, and is not the one that was `refused`.
    pub(super) async fn token(&self, endpoint: &Endpoint, refused: Option<&Token>) -> Result<Token> {
        let asked = Instant::now();
        let mut latest = self.latest.lock().await;
        let is_usable = |token: &Token| {
            Timestamp::now() < token.renew_at && refused.is_none_or(|refused| refused.renew_at != token.renew_at)
        };
        match &*latest {
            Some(Attempt { outcome: Ok(token), .. }) if is_usable(token) => return Ok(token.clone()),
            Some(Attempt { outcome: Err(error), ended }) if *ended > asked => return Err(error.clone()),
            _ => {}
        }
        let reply = send::send_without_token(endpoint, &self.request, &self.url).await;
        let outcome = reply.map_err(without_body).and_then(|reply| self.read(endpoint, &reply));
        *latest = Some(Attempt { ended: Instant::now(), outcome: outcome.clone() });
        outcome
    }

    pub(super) fn recent_tokens(&self) -> Vec<String> {
        self.issued.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn read(&self, endpoint: &Endpoint, reply: &Reply) -> Result<Token> {
        let section = endpoint.service.section;
        if WRONG_LOGIN.contains(&reply.status()) {
            return Err(reply.error(format!(
                "refused the login: the username or password is wrong. Check `username` and `password` in [{section}]."
            )));
        }
        let no_token = || reply.error(format!("answered the login without a token. Check `url` in [{section}]."));
        let grant: Value = reply.json().map_err(|_| no_token())?;
        let secret = grant["access_token"].as_str().filter(|secret| !secret.is_empty()).ok_or_else(no_token)?;
        let header = sensitive(&format!("Bearer {secret}")).ok_or_else(no_token)?;

        let mut issued = self.issued.lock().unwrap_or_else(PoisonError::into_inner);
        issued.insert(0, secret.to_owned());
        issued.truncate(TOKENS_MASKED);

        // OpenF1 sends the number as text.
        let seconds = grant["expires_in"].as_u64().or_else(|| grant["expires_in"].as_str()?.parse().ok());
        let lifetime = seconds.map_or(UNSTATED_LIFETIME, Duration::from_secs);
        let renew_at = Timestamp::now().checked_add(lifetime / 10 * 9).unwrap_or(Timestamp::MAX);
        Ok(Token { header, renew_at })
    }
}

/// The body may echo the password, in an encoding that masking would miss.
fn without_body(mut error: Error) -> Error {
    if let Error::Service(failure) = &mut error
        && let Some(status) = failure.status
    {
        failure.problem = format!("answered the login with HTTP {status}.");
        failure.advice = Some("Try again later, or check its `url`.".to_owned());
        failure.said.clear();
    }
    error
}
