//! A real Prometheus behind a password and a certificate from a private CA.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use mcp_common::testing::{Era, assert_mentions};
use serde_json::json;
use tokio::process::Command;

use crate::sandbox;

/// The bcrypt hash is that of "right-password".
const WEB_CONFIG: &str = "
tls_server_config: {cert_file: server.pem, key_file: server.key}
basic_auth_users: {reader: '$2b$04$OYH3K/9JUwdFscaxYcA83.XCJOnKWznjyCUmI7/YpAc/Xqc3e0oRq'}
";

async fn issue_certificate(folder: &Path, arguments: &str) {
    let arguments = format!("req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 {arguments}");
    let output = Command::new("openssl")
        .args(arguments.split(' '))
        .current_dir(folder)
        .output()
        .await
        .expect("openssl must be installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[tokio::test]
#[ignore = "needs prometheus and openssl"]
async fn an_unknown_ca_and_a_wrong_password_are_named_and_the_right_ones_work() {
    let folder = tempfile::tempdir().unwrap();
    issue_certificate(folder.path(), "-subj /CN=ca -keyout ca.key -out ca.pem").await;
    let extensions = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    issue_certificate(
        folder.path(),
        &format!("-subj /CN=server -CA ca.pem -CAkey ca.key -keyout server.key -out server.pem {extensions}"),
    )
    .await;
    fs::write(folder.path().join("web.yml"), WEB_CONFIG).unwrap();
    fs::write(folder.path().join("prometheus.yml"), "").unwrap();
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let _prometheus = Command::new("prometheus")
        .args(["--config.file=prometheus.yml", "--web.config.file=web.yml", "--storage.tsdb.path=tsdb"])
        .arg(format!("--web.listen-address={address}"))
        .current_dir(&folder)
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .spawn()
        .expect("prometheus must be installed");

    let ca_file = format!("ca_file = '{}'", folder.path().join("ca.pem").display());
    let ask = async |host: &str, password: &str, ca_file: &str| {
        let config = format!(
            "[prometheus]\nurl = 'https://{host}:{}'\nusername = 'reader'\npassword = '{password}'\n{ca_file}",
            address.port()
        );
        sandbox().config(config).start(Era::Stateless).await.call("query_prometheus", json!({"query": "40+2"})).await
    };
    let ready = async {
        while TcpStream::connect(address).is_err() || ask("127.0.0.1", "right-password", &ca_file).await.is_err() {
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
    };
    tokio::time::timeout(Duration::from_mins(1), ready).await.ok();

    assert_eq!(ask("127.0.0.1", "right-password", &ca_file).await.unwrap()["value"], 42);
    assert_mentions(
        ask("127.0.0.1", "right-password", "").await.unwrap_err(),
        &["not trusted", "set `ca_file` in [prometheus]"],
    );
    let config = format!("[prometheus]\nurl = 'https://reader:right-password@{address}'");
    let system_store = sandbox().config(config).env("SSL_CERT_FILE", folder.path().join("ca.pem").to_string_lossy());
    let mut trusting = system_store.start(Era::Stateless).await;
    assert_eq!(trusting.answer("query_prometheus", json!({"query": "40+2"})).await["value"], 42);
    assert_mentions(ask("localhost", "right-password", &ca_file).await.unwrap_err(), &["issued for another name"]);
    assert_mentions(ask("127.0.0.1", "wrong-password", &ca_file).await.unwrap_err(), &["401", "password is wrong"]);
}
