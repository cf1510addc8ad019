//! Gives each machine one name, though sources call it "web-1", "web-1.lan:9100" or "10.0.0.5:8080".

use std::collections::HashMap;
use std::net::IpAddr;

use crate::model::survey::Host;

/// A spelling maps to its host's name, or to `None` when several hosts share it.
type Index = HashMap<String, Option<String>>;

#[derive(Default)]
pub(super) struct HostNames {
    exact: Index,
    without_port: Index,
    without_domain: Index,
}

impl HostNames {
    pub(super) fn new<'a>(hosts: impl IntoIterator<Item = &'a Host>) -> Self {
        let mut host_names = Self::default();
        for host in hosts {
            for spelling in host.aliases.iter().chain([&host.name]) {
                let address = without_port(spelling);
                insert(&mut host_names.exact, spelling, &host.name);
                insert(&mut host_names.without_port, address, &host.name);
                insert(&mut host_names.without_domain, without_domain(address), &host.name);
            }
        }
        host_names
    }

    /// A name that fits no host, or several, stands for itself.
    pub(super) fn name_of(&self, spelling: &str) -> String {
        let find = |index: &Index, key: &str| index.get(&key.to_lowercase()).cloned().flatten();
        let address = without_port(spelling);
        find(&self.exact, spelling)
            .or_else(|| find(&self.without_port, address))
            // "db" may be short for "db.lan", but "db.eu" is never "db.us".
            .or_else(|| find(&self.without_domain, address))
            .unwrap_or_else(|| address.to_owned())
    }
}

fn insert(index: &mut Index, spelling: &str, name: &str) {
    let known = index.entry(spelling.to_lowercase()).or_insert_with(|| Some(name.to_owned()));
    known.take_if(|known| !known.eq_ignore_ascii_case(name));
}

/// Also takes the host out of a URL, which a probe has for its `instance`.
pub(super) fn without_port(spelling: &str) -> &str {
    let authority = spelling.split_once("://").map_or(spelling, |(_, rest)| rest.split('/').next().unwrap_or(rest));
    match authority.rsplit_once(':') {
        Some((address, port)) if port.parse::<u16>().is_ok() && authority.parse::<IpAddr>().is_err() => address,
        _ => authority,
    }
}

fn without_domain(address: &str) -> &str {
    if address.parse::<IpAddr>().is_ok() { address } else { address.split('.').next().unwrap_or(address) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_machine_gives_its_name_and_no_other_does() {
        let host = |name: &str, alias: &str| Host { name: name.into(), aliases: vec![alias.into()] };
        let hosts =
            [host("web-1.lan", "10.0.0.5:9100"), host("db.eu", "10.0.0.6:9100"), host("db.us", "10.0.0.6:9101")];
        let host_names = HostNames::new(&hosts);
        for spelling in ["WEB-1", "web-1.lan:8080", "10.0.0.5", "10.0.0.5:8080", "https://web-1.lan/health"] {
            assert_eq!(host_names.name_of(spelling), "web-1.lan", "{spelling}");
        }
        let others = ["10.0.0.6:9101", "10.0.0.6:80", "db", "web-1.other", "10", "fe80::1"];
        assert_eq!(
            others.map(|spelling| host_names.name_of(spelling)),
            ["db.us", "10.0.0.6", "db", "web-1.other", "10", "fe80::1"]
        );
    }
}
