//! Whether two ways of reading a machine lead to the same one.

use std::net::IpAddr;

/// The kernel works its boot time out from the clock, so two readings can differ by this many seconds.
const BOOT_TIME_SLACK: u64 = 2;
/// What machines are called until somebody names them.
const FACTORY_NAMES: [&str; 9] =
    ["localhost", "raspberrypi", "ubuntu", "debian", "fedora", "archlinux", "openwrt", "dietpi", "docker-desktop"];

/// What a machine says of itself.
#[derive(Clone, Debug, Default)]
pub(crate) struct Marks {
    pub hostname: Option<String>,
    /// Containers share their host's.
    pub boot_id: Option<String>,
    /// In Unix seconds.
    pub booted_at: Option<u64>,
    pub engine_id: Option<String>,
}

impl Marks {
    /// Fills the gaps from another reading of the same machine.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            hostname: self.hostname.or(other.hostname),
            boot_id: self.boot_id.or(other.boot_id),
            booted_at: self.booted_at.or(other.booted_at),
            engine_id: self.engine_id.or(other.engine_id),
        }
    }

    /// Its hostname, unless other machines are likely to have the same.
    pub(crate) fn telling_hostname(&self) -> Option<&str> {
        let is_factory_name = |name: &str| FACTORY_NAMES.iter().any(|own| own.eq_ignore_ascii_case(name));
        self.hostname.as_deref().filter(|name| !is_factory_name(name.split('.').next().unwrap_or(name)))
    }
}

/// A machine that was read directly.
#[derive(Clone, Debug)]
pub(crate) struct Identity {
    pub name: String,
    /// Where it was reached, without a port.
    pub address: Option<String>,
    pub marks: Marks,
}

impl Identity {
    pub(crate) fn is_same_machine(&self, other: &Self) -> bool {
        let (own, others) = (&self.marks, &other.marks);
        let agree = |a: &Option<String>, b: &Option<String>| Some(a.as_ref()?.eq_ignore_ascii_case(b.as_ref()?));
        let has_same_name = agree(&own.hostname, &others.hostname) == Some(true);
        let booted_together = agree(&own.boot_id, &others.boot_id)
            .or_else(|| Some(own.booted_at?.abs_diff(others.booted_at?) <= BOOT_TIME_SLACK));
        match booted_together.or_else(|| agree(&own.engine_id, &others.engine_id)) {
            Some(is_same) => is_same && has_same_name,
            None => has_same_name && own.telling_hostname().is_some(),
        }
    }
}

/// Such an address is a tunnel's as often as this machine's.
pub(crate) fn is_loopback(address: &str) -> bool {
    address.eq_ignore_ascii_case("localhost")
        || address.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|address| address.to_canonical().is_loopback())
}

/// What a machine that is reached at this host and port is called.
pub(crate) fn name_at(host: &str, port: Option<u16>) -> String {
    port.filter(|_| is_loopback(host)).map_or_else(|| host.to_owned(), |port| format!("{host}:{port}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From a hostname, a boot id, a boot time and an engine's id, with "-" for what is not known.
    fn machine(name: &str, marks: &str) -> Identity {
        let mut marks = marks.split(' ').map(|mark| Some(mark.to_owned()).filter(|mark| mark != "-"));
        let mut next = || marks.next().flatten();
        let (hostname, boot_id, booted_at) = (next(), next(), next().map(|time| time.parse().unwrap()));
        Identity { name: name.into(), address: None, marks: Marks { hostname, boot_id, booted_at, engine_id: next() } }
    }

    #[test]
    fn a_shared_name_alone_does_not_make_two_machines_one() {
        let cases = [
            ("nas b1 100 -", "NAS b1 100 -", true),
            ("raspberrypi b1 100 -", "raspberrypi b2 100 -", false),
            ("nas b1 100 -", "guest b1 100 -", false),
            ("raspberrypi b1 100 -", "raspberrypi - 101 -", true),
            ("nas b1 100 -", "nas - 900 -", false),
            ("nas b1 100 -", "nas - - e1", true),
            ("ubuntu b1 100 -", "ubuntu - - e1", false),
            ("ubuntu b1 100 e1", "ubuntu - - e1", true),
            ("web b1 100 e1", "clone - - e1", false),
            ("- - - -", "- - - -", false),
        ];
        for (one, other, is_same) in cases {
            assert_eq!(machine("a", one).is_same_machine(&machine("b", other)), is_same, "{one} and {other}");
        }
    }
}
