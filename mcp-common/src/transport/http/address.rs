//! The address to listen on, as people type it.

use std::net::SocketAddr;
use std::str::FromStr;

use url::Host;

use crate::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct Address {
    host: Host,
    port: u16,
}

impl Address {
    pub(super) fn host(&self) -> &Host {
        &self.host
    }

    /// IPv4 comes first: every client that is given `localhost` tries it.
    pub(super) async fn resolve(&self) -> Result<SocketAddr> {
        let found = tokio::net::lookup_host(format!("{}:{}", self.host, self.port)).await;
        found.ok().and_then(|sockets| sockets.min_by_key(SocketAddr::is_ipv6)).ok_or_else(|| {
            Error::operator(format!("Cannot listen on {}: the name has no address. Give an IP address.", self.host))
        })
    }
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        const FORMS: &str = "give a port or HOST:PORT, such as 8080, 0.0.0.0:8080 or [::1]:8080";
        let typed = typed.trim().to_lowercase();
        if typed.starts_with("https://") {
            return Err("this server speaks plain HTTP; for HTTPS, put a TLS proxy in front of it");
        }
        let bare = typed.trim_start_matches("http://").trim_end_matches('/').trim_end_matches("/mcp");
        let (host, port) = match bare.rsplit_once(':') {
            None => ("127.0.0.1", bare),
            Some(("" | "*", port)) => ("0.0.0.0", port),
            Some(both) => both,
        };
        Ok(Self { host: Host::parse(host).map_err(|_| FORMS)?, port: port.parse().map_err(|_| FORMS)? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn an_address_is_read_as_people_type_it() {
        let cases = [
            ("8080", "127.0.0.1:8080"),
            (":8080", "0.0.0.0:8080"),
            ("LocalHost:8080", "127.0.0.1:8080"),
            ("[::1]:0", "[::1]:0"),
            ("http://127.0.0.1:8080/mcp/", "127.0.0.1:8080"),
        ];
        for (typed, meant) in cases {
            assert_eq!(typed.parse::<Address>().unwrap().resolve().await.unwrap().to_string(), meant);
        }
        for typed in ["", "localhost", "127.0.0.1", "::1", "70000", "localhost:http", "localhost:80/other"] {
            assert!(typed.parse::<Address>().unwrap_err().contains("HOST:PORT"), "{typed}");
        }
        assert!("https://localhost:443".parse::<Address>().unwrap_err().contains("TLS proxy"));
    }
}
