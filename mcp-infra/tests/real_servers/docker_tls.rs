//! An engine that wants a client certificate, named in each of the Docker CLI's ways.

use std::fs;
use std::net::TcpListener;
use std::path::Path;

use mcp_common::testing::{Era, Sandbox, assert_mentions};
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use serde_json::json;

use crate::dockerd::Dockerd;
use crate::sandbox;

/// One certificate serves both sides.
fn issue(folder: &Path) {
    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.distinguished_name.push(DnType::CommonName, "Test CA");
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let certificate = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap().signed_by(&key, &authority).unwrap();
    for (file, pem) in [("ca.pem", authority.pem()), ("cert.pem", certificate.pem()), ("key.pem", key.serialize_pem())]
    {
        fs::write(folder.join(file), pem).unwrap();
    }
}

async fn listed(sandbox: Sandbox) -> String {
    let outcome = sandbox.start(Era::Stateless).await.call("list_docker_containers", json!({"all": true})).await;
    outcome.map_or_else(|error| error, |answer| answer["summary"].to_string())
}

#[tokio::test]
#[ignore = "needs dockerd"]
async fn an_engine_is_read_over_tls_and_each_missing_part_is_named() {
    let (keys, cli) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    issue(keys.path());
    let (at, address) =
        (keys.path().display().to_string(), TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    let host = format!("tcp://{address}");
    let dockerd = Dockerd::start_with(&format!(
        "-H {host} --tlsverify --tlscacert {at}/ca.pem --tlscert {at}/cert.pem --tlskey {at}/key.pem"
    ));
    dockerd.plant("job", "", "true");
    let by_variables = || sandbox().env("DOCKER_HOST", &host).env("DOCKER_CERT_PATH", &at);
    assert_mentions(listed(by_variables().env("DOCKER_TLS_VERIFY", "1")).await, &["1 container"]);
    assert_mentions(listed(by_variables()).await, &["It wants TLS"]);

    let endpoint = format!("host={host},ca={at}/ca.pem,cert={at}/cert.pem,key={at}/key.pem");
    let cli = cli.path().display().to_string();
    dockerd.docker(&["--config", &cli, "context", "create", "build", "--docker", &endpoint]);
    let by_context =
        sandbox().env("DOCKER_CONFIG", cli).config("[docker]\nenabled = false\n[machines]\ndocker = ['build']");
    assert_mentions(listed(by_context).await, &["1 container"]);

    fs::rename(keys.path().join("ca.pem"), keys.path().join("aside")).unwrap();
    assert_mentions(listed(by_variables().env("DOCKER_TLS_VERIFY", "1")).await, &["is not trusted", "ca.pem"]);
    assert_mentions(listed(by_variables().env("DOCKER_TLS", "1")).await, &["1 container"]);
    for file in ["cert.pem", "key.pem"] {
        fs::remove_file(keys.path().join(file)).unwrap();
    }
    assert_mentions(listed(by_variables().env("DOCKER_TLS", "1")).await, &["cert.pem and key.pem"]);
}
