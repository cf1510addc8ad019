use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use rustls::pki_types::PrivateKeyDer;
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig, ServerConnection, StreamOwned};
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, ResponseTemplate};

use super::*;
use crate::net::Trust;
use crate::{Data, FailureCause};

static SHOP: Service = Service { hints: &[("no tenant", "Name one in [{section}].")], ..Service::new("Shop", "shop") };

fn connector() -> Connector {
    Connector::new(Arc::new(Caches::new(Data::Private, 1 << 20, None)), Arc::new(Clients::new("test".to_owned())))
}

/// Answers with this status and the value of one of the request's headers.
async fn echoing(header: &'static str, status: u16) -> MockServer {
    let mock = MockServer::builder().start().await;
    let echo = move |request: &wiremock::Request| {
        ResponseTemplate::new(status).set_body_bytes(request.headers[header].as_bytes())
    };
    Mock::given(any()).respond_with(echo).mount(&mock).await;
    mock
}

async fn ask(shop: &Upstream) -> Result<String> {
    let request = Request::get(["name"]).cache_for(Duration::from_hours(1));
    shop.fetch(request, |reply| Ok(reply.text()?.to_owned())).await.map(Arc::unwrap_or_clone)
}

#[tokio::test]
async fn two_tenants_of_one_address_share_no_reply() {
    let (mock, connector) = (echoing("x-tenant", 200).await, connector());
    for tenant in ["north", "south", "north"] {
        let instance = Instance::at_url(format!("Shop {tenant}"), mock.uri().parse().unwrap());
        let shop = connector.connect(&SHOP, instance.with_header("X-Tenant", tenant)).unwrap();
        assert_eq!(ask(&shop).await.unwrap(), tenant);
    }
    assert_eq!(mock.received_requests().await.unwrap().len(), 2);
}

#[tokio::test]
async fn a_failure_has_the_instances_name_a_cause_and_the_services_hint() {
    let mock = echoing("x-say", 401).await;
    let instance = Instance::at_url("Shop north", mock.uri().parse().unwrap()).with_header("X-Say", "abc");
    let error = ask(&connector().connect(&SHOP, instance).unwrap()).await.unwrap_err();
    let failure = error.service_failure().unwrap();
    assert_eq!((failure.cause, failure.status, failure.said.as_str()), (FailureCause::Denied, Some(401), "abc"));

    mock.reset().await;
    Mock::given(any()).respond_with(ResponseTemplate::new(401).set_body_string("no tenant")).mount(&mock).await;
    let shop = connector().connect(&SHOP, Instance::at_url("Shop north", mock.uri().parse().unwrap())).unwrap();
    assert_eq!(
        ask(&shop).await.unwrap_err().with_context("No price is known.").to_string(),
        "Shop north answered HTTP 401 Unauthorized: no tenant. Name one in [shop]. No price is known."
    );
}

#[tokio::test]
async fn a_server_that_wants_a_client_certificate_gets_it() {
    let [server, client] =
        ["127.0.0.1", "reader"].map(|name| rcgen::generate_simple_self_signed([name.to_owned()]).unwrap());
    let mut clients = RootCertStore::empty();
    clients.add(client.cert.der().clone()).unwrap();
    let key = PrivateKeyDer::Pkcs8(server.signing_key.serialize_der().into());
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let verifier =
        WebPkiClientVerifier::builder_with_provider(Arc::new(clients), Arc::clone(&provider)).build().unwrap();
    let config = ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_client_cert_verifier(verifier);
    let config = Arc::new(config.with_single_cert(vec![server.cert.der().clone()], key).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let mut stream = StreamOwned::new(ServerConnection::new(Arc::clone(&config)).unwrap(), socket);
            BufReader::new(&mut stream).lines().map_while(Result::ok).find(String::is_empty);
            stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\nwelcome").ok();
        }
    });

    let with =
        |trust| connector().connect(&SHOP, Instance::at_url("Shop", url.parse().unwrap()).with_trust(trust)).unwrap();
    let trust = Trust::from_pem(server.cert.pem().as_bytes()).unwrap();
    assert!(ask(&with(trust.clone())).await.is_err());
    let own =
        trust.with_client_certificate(client.cert.pem().as_bytes(), client.signing_key.serialize_pem().as_bytes());
    assert_eq!(ask(&with(own.unwrap())).await.unwrap(), "welcome");
}
