//! The certificates for an engine, in the Docker CLI's layout.

use std::io::ErrorKind;
use std::path::PathBuf;

use mcp_common::net::Trust;
use mcp_common::{Error, Result};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Tls {
    /// It may hold `ca.pem`, `cert.pem` and `key.pem`.
    pub folder: PathBuf,
    pub skips_verification: bool,
}

impl Tls {
    /// Read on every call, so that a renewed certificate is used.
    pub(super) fn trust(&self) -> Result<Trust> {
        let unusable = |files: &str, why: &str| {
            Error::operator(format!("Docker's {files} in {} cannot be used: {why}.", self.folder.display()))
        };
        let read = |file| match std::fs::read(self.folder.join(file)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            outcome => outcome.map(Some).map_err(|error| unusable(file, &error.to_string())),
        };
        let trust = match read("ca.pem")? {
            Some(pem) => Trust::from_pem(&pem).ok_or_else(|| unusable("ca.pem", "it holds no PEM certificate"))?,
            None => Trust::default(),
        };
        let trust = match (read("cert.pem")?, read("key.pem")?) {
            (None, None) => trust,
            (chain, key) => (chain.zip(key).and_then(|(chain, key)| trust.with_client_certificate(&chain, &key)))
                .ok_or_else(|| unusable("cert.pem and key.pem", "both must be there, as PEM with no passphrase"))?,
        };
        Ok(if self.skips_verification { trust.accepting_any_server() } else { trust })
    }
}
