//! A subscriber's `username` and `password`.

use std::sync::atomic::{AtomicU32, Ordering};

use mcp_common::testing::assert_mentions;
use serde_json::{Value, json};
use wiremock::matchers::{body_string, header, method, path};
use wiremock::{Mock, Request, ResponseTemplate};

use crate::weekend::{RACE, SPRINT, Served, Weekend};

const FORM: &str = "username=ada%40example.org&password=p%26ss+word";

async fn subscriber() -> Served {
    let Served { mock, .. } = Weekend::new().serve().await;
    let login = "username = 'ada@example.org'\npassword = 'p&ss word'";
    let sandbox = crate::sandbox().config(format!("[openf1]\nurl = '{}/v1'\nrate_limit = []\n{login}", mock.uri()));
    Served { mock, sandbox }
}

/// Issues "issued-1", "issued-2" and so on.
async fn issuing(expires_in: Value) -> Served {
    let (served, count) = (subscriber().await, AtomicU32::new(1));
    let grant = move |_: &Request| {
        let token = format!("issued-{}", count.fetch_add(1, Ordering::Relaxed));
        ResponseTemplate::new(200).set_body_json(json!({"access_token": token, "expires_in": expires_in}))
    };
    Mock::given(method("POST"))
        .and(path("/token"))
        .and(body_string(FORM))
        .respond_with(grant)
        .mount(&served.mock)
        .await;
    served
}

fn question(key: u32) -> Value {
    json!({"driver": "Quick", "session_key": key})
}

#[tokio::test]
async fn one_login_serves_every_request_and_a_cached_answer_needs_none() {
    let served = issuing(json!("3600")).await;
    served.start().await.answer("compare_drivers", question(RACE)).await;
    served.start().await.answer("compare_drivers", question(RACE)).await;
    let requests = served.mock.received_requests().await.unwrap();
    let (login, rest) = requests.split_first().unwrap();
    assert!(login.url.path() == "/token" && !login.headers.contains_key("authorization"));
    assert!(rest.len() > 5);
    assert!(
        rest.iter().all(|request| request.headers["authorization"] == "Bearer issued-1" && request.body.is_empty())
    );
}

#[tokio::test]
async fn an_expiring_token_is_not_used_again() {
    for expires_in in [json!(0), json!("0")] {
        let served = issuing(expires_in).await;
        served.start().await.answer("resolve_session_key", json!({"session_key": RACE})).await;
        assert_eq!(served.requests_for("/token").await, 2);
    }
}

#[tokio::test]
async fn a_refused_token_is_renewed_once_and_never_shown() {
    let served = issuing(json!(3600)).await;
    let refuse = Mock::given(header("authorization", "Bearer issued-1")).respond_with(ResponseTemplate::new(401));
    refuse.with_priority(1).mount(&served.mock).await;
    let mut session = served.start().await;
    session.answer("compare_drivers", question(RACE)).await;
    assert_eq!(served.requests_for("/token").await, 2);

    served.replace("drivers", ResponseTemplate::new(401).set_body_string("bad: issued-2 issued-3")).await;
    let refusal = session.error("compare_drivers", question(SPRINT)).await;
    assert!(refusal.contains("token was refused") && !refusal.contains("issued-"), "{refusal}");
    assert_eq!(served.requests_for("/token").await, 3);
}

#[tokio::test]
async fn a_failed_login_says_why_and_repeats_nothing_of_the_reply() {
    for (status, words) in
        [(401, "username or password is wrong"), (501, "login with HTTP 501"), (200, "without a token")]
    {
        let served = subscriber().await;
        let echo = ResponseTemplate::new(status).set_body_string(FORM);
        Mock::given(path("/token")).respond_with(echo).mount(&served.mock).await;
        let refusal = served.start().await.error("compare_drivers", question(RACE)).await;
        assert!(!refusal.contains("ss+word"), "{refusal}");
        assert_mentions(refusal, &[words]);
        assert_eq!(served.requests_for("").await, 1);
    }
}
