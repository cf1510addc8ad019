use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use mcp_common::testing::{Era, Sandbox, assert_mentions, rows};
use rcgen::{BasicConstraints, Certificate, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};
use wiremock::matchers::{basic_auth, path};
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::sandbox;

type Authority = CertifiedIssuer<'static, KeyPair>;

fn authority(name: &str) -> Authority {
    let mut params = CertificateParams::default();
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params.distinguished_name.push(DnType::CommonName, name);
    CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap()
}

/// That many days and a half from now.
fn in_days(days: i32) -> SystemTime {
    let (noon, shift) = (SystemTime::now() + Duration::from_hours(12), Duration::from_hours(24) * days.unsigned_abs());
    if days < 0 { noon - shift } else { noon + shift }
}

/// Serves HTTPS until the test ends, with a certificate for `name`.
fn https_site(authority: &Authority, name: &str, days: i32) -> String {
    let (key, mut params) = (KeyPair::generate().unwrap(), CertificateParams::new([name.to_owned()]).unwrap());
    params.not_after = in_days(days).into();
    serve_https(&params.signed_by(&key, authority).unwrap(), &key)
}

fn serve_https(certificate: &Certificate, key: &KeyPair) -> String {
    let chain = vec![certificate.der().clone()];
    let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
    let builder = ServerConfig::builder_with_provider(Arc::new(rustls::crypto::aws_lc_rs::default_provider()));
    let builder = builder.with_safe_default_protocol_versions().unwrap();
    let config = Arc::new(builder.with_no_client_auth().with_single_cert(chain, key).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let mut stream = StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), socket);
            if BufReader::new(&mut stream).lines().map_while(Result::ok).any(|line| line.is_empty()) {
                stream.write_all(b"HTTP/1.1 204 No Content\r\n\r\n").and_then(|()| stream.flush()).ok();
            }
        }
    });
    url
}

/// Only the sites are checked, and only `authority` is trusted.
fn listing(urls: &[String], authority: &Authority, timeout_seconds: u32) -> Sandbox {
    let sandbox = sandbox().config(format!(
        "[docker]\nenabled = false\n[host]\nenabled = false\nsystemd = false\n\
         [diagnose]\nsource_timeout_seconds = {timeout_seconds}\n[endpoints]\nca_file = 'ca.pem'\nurls = {}",
        json!(urls)
    ));
    std::fs::write(sandbox.home().join("ca.pem"), authority.pem()).unwrap();
    sandbox
}

async fn diagnose(sandbox: &Sandbox) -> Value {
    sandbox.start(Era::Stateless).await.answer("diagnose", json!({})).await
}

fn finding(answer: &Value, url: &str) -> Value {
    let found = rows(&answer["findings"]).into_iter().find(|row| row["subject"] == format!("site {url}"));
    json!(found.unwrap_or_else(|| panic!("nothing on {url}: {answer}")))
}

async fn site(pages: &[(&str, u16, &str)]) -> MockServer {
    let mock = MockServer::builder().start().await;
    for (page, status, location) in pages {
        let reply = ResponseTemplate::new(*status).insert_header("location", *location);
        Mock::given(path(*page)).respond_with(reply).mount(&mock).await;
    }
    mock
}

#[tokio::test]
async fn a_login_a_redirect_and_a_blip_are_no_fire() {
    let ours = authority("ours");
    let secure = https_site(&ours, "127.0.0.1", 15);
    let mock = site(&[("/admin", 401, ""), ("/moved", 301, &secure)]).await;
    Mock::given(path("/blip")).respond_with(ResponseTemplate::new(502)).up_to_n_times(1).mount(&mock).await;
    Mock::given(path("/blip")).and(basic_auth("me", "pw")).respond_with(ResponseTemplate::new(200)).mount(&mock).await;
    let urls = ["/admin", "/moved", "/blip"].map(|page| mock.uri().replace("//", "//me:pw@") + page);

    let answer = diagnose(&listing(&urls, &ours, 30)).await;
    assert_eq!(answer["verdict"], "ok", "{answer}");
    assert_mentions(answer, &["3 sites"]);
}

#[tokio::test]
async fn a_site_that_is_down_is_named_with_the_cause_and_without_its_secrets() {
    let mock = site(&[("/old", 302, "/new?session=hunter2"), ("/new", 503, ""), ("/loop", 302, "/loop")]).await;
    let closed = sandbox();
    let (old, circle) = (mock.uri() + "/old", mock.uri() + "/loop");
    let urls = [old.replace("//", "//hunter2:hunter2@") + "?k=hunter2", circle.clone(), closed.dead_url()];
    let sandbox = listing(&urls, &authority("ours"), 30);

    let answer = diagnose(&sandbox).await;
    assert_eq!(answer["verdict"], "critical");
    assert_mentions(finding(&answer, &old), &["redirects to", "/new: HTTP 503"]);
    assert_mentions(finding(&answer, &circle), &["loop"]);
    assert_mentions(finding(&answer, &closed.dead_url()), &["connection refused"]);
    let doctor = String::from_utf8(sandbox.run(&["doctor"]).await.stdout).unwrap();
    assert!(doctor.lines().any(|line| line.starts_with("FAILED") && line.contains("HTTP 503")), "{doctor}");
    assert!(!format!("{answer}{doctor}").contains("hunter2"));
}

#[tokio::test]
async fn a_silent_site_is_down() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let urls = [format!("http://{}", silent.local_addr().unwrap())];
    let answer = diagnose(&listing(&urls, &authority("ours"), 1)).await;
    assert_mentions(finding(&answer, &urls[0]), &["critical", "no answer in 1s"]);
}

#[tokio::test]
async fn certificates_that_expire_or_cannot_be_trusted_are_found() {
    let ours = authority("ours");
    let urls = [
        https_site(&ours, "127.0.0.1", 5),
        https_site(&ours, "127.0.0.1", -2),
        https_site(&ours, "other.example", 90),
        https_site(&authority("theirs"), "127.0.0.1", 90),
    ];
    let answer = diagnose(&listing(&urls, &ours, 30)).await;
    let [expiring, expired, misnamed, foreign] = urls.map(|url| finding(&answer, &url));
    assert_mentions(expiring, &["warning", "expires in 5d"]);
    assert!(expired["since"].is_string(), "{expired}");
    assert_mentions(expired, &["critical", "has expired"]);
    assert_mentions(misnamed, &["critical", "other.example"]);
    assert_mentions(foreign, &["critical", "not trusted", "ca_file"]);
}

#[tokio::test]
async fn a_self_signed_certificate_in_the_ca_file_is_trusted_for_its_name_and_time() {
    // As `openssl req -x509` makes it.
    let self_signed = |name: &str, algorithm, days: i32| {
        let (key, mut params) =
            (KeyPair::generate_for(algorithm).unwrap(), CertificateParams::new([name.to_owned()]).unwrap());
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.not_after = in_days(days).into();
        let certificate = params.self_signed(&key).unwrap();
        (serve_https(&certificate, &key), certificate.pem())
    };
    let sites = [
        self_signed("127.0.0.1", &rcgen::PKCS_ECDSA_P256_SHA256, 90),
        self_signed("127.0.0.1", &rcgen::PKCS_ECDSA_P521_SHA512, 90),
        self_signed("other.example", &rcgen::PKCS_ECDSA_P256_SHA256, 90),
        self_signed("127.0.0.1", &rcgen::PKCS_ECDSA_P256_SHA256, -1),
        self_signed("127.0.0.1", &rcgen::PKCS_ECDSA_P256_SHA256, 90),
    ];
    let (urls, certificates): (Vec<_>, Vec<_>) = sites.into_iter().unzip();
    let sandbox = listing(&urls, &authority("ours"), 30);
    std::fs::write(sandbox.home().join("ca.pem"), certificates[..4].concat()).unwrap();

    let answer = diagnose(&sandbox).await;
    assert_eq!(rows(&answer["findings"]).len(), 3, "{answer}");
    assert_mentions(finding(&answer, &urls[2]), &["another name (other.example)"]);
    assert_mentions(finding(&answer, &urls[3]), &["has expired"]);
    assert_mentions(finding(&answer, &urls[4]), &["self-signed", "ca_file"]);
}

#[tokio::test]
async fn an_entry_that_is_no_url_is_refused_without_being_shown() {
    let output = sandbox().config("[endpoints]\nurls = ['me:hunter2@example.org']").run(&["tools"]).await;
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.contains("number 1") && !said.contains("hunter2"), "{said}");
}
