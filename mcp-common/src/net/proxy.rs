//! Which proxy, if any, carries a request.

use std::sync::LazyLock;

use hyper_util::client::proxy::matcher::Matcher;
use url::{Host, Url};

/// The proxy's address, without its credentials. Never one for this machine: to a proxy, that is its own.
pub fn proxy_for(url: &Url) -> Option<String> {
    /// The rules that reqwest goes by.
    static RULES: LazyLock<Matcher> = LazyLock::new(Matcher::from_system);
    if is_this_machine(&url.host()?) {
        return None;
    }
    let proxy = RULES.intercept(&url.origin().ascii_serialization().parse().ok()?)?;
    Some(proxy.uri().to_string().trim_end_matches('/').to_owned())
}

fn is_this_machine(host: &Host<&str>) -> bool {
    let address = match *host {
        Host::Domain(name) => return name.trim_end_matches('.').rsplit('.').next() == Some("localhost"),
        Host::Ipv4(address) => address.into(),
        Host::Ipv6(address) => address.to_canonical(),
    };
    address.is_loopback() || address.is_unspecified()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_this_machine_is_known() {
        let is_local = |host: &str| is_this_machine(&Url::parse(&format!("http://{host}")).unwrap().host().unwrap());
        let own = ["LOCALHOST.", "app.localhost", "127.9.9.9", "[::1]", "[::ffff:127.0.0.1]", "0.0.0.0"];
        assert_eq!(own.map(is_local), [true; 6]);
        assert_eq!(["localhost.example", "notlocalhost", "192.0.2.1"].map(is_local), [false; 3]);
    }
}
