//! Whom `ssh` logs in as, and where.

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Destination {
    user: Option<String>,
    /// A name, an address, or an alias of the user's ssh configuration.
    pub host: String,
    pub port: Option<u16>,
}

impl Destination {
    /// "nas", "admin@pi.lan", "pi.lan:2222" or `ssh://admin@[fd00::2]:2222`. `None` for anything else, such as an option
    /// or a password.
    pub(crate) fn parse(typed: &str) -> Option<Self> {
        let typed = typed.trim();
        let rest = match typed.split_once("://") {
            Some((scheme, rest)) => scheme.eq_ignore_ascii_case("ssh").then(|| rest.trim_end_matches('/'))?,
            None => typed,
        };
        let (user, place) = rest.rsplit_once('@').map_or((None, rest), |(user, place)| (Some(user), place));
        let (host, port) = match place.rsplit_once(':') {
            Some((host, port)) if host.ends_with(']') || !host.contains(':') => (host, Some(port.parse().ok()?)),
            _ => (place, None),
        };
        let host = host.trim_start_matches('[').trim_end_matches(']');
        let is_plain = |word: &str, marks: &str| {
            !word.is_empty() && !word.starts_with('-') && word.chars().all(|c| c.is_alphanumeric() || marks.contains(c))
        };
        (is_plain(host, "-_.:%+") && user.is_none_or(|user| is_plain(user, r"-_.@\+"))).then(|| Self {
            user: user.map(str::to_owned),
            host: host.to_owned(),
            port,
        })
    }

    pub(super) fn arguments(&self) -> Vec<String> {
        let user = self.user.iter().flat_map(|user| ["-l".to_owned(), user.clone()]);
        let port = self.port.iter().flat_map(|port| ["-p".to_owned(), port.to_string()]);
        user.chain(port).chain(["--".to_owned(), self.host.clone()]).collect()
    }

    /// "ssh -p 2222 admin@vault.lan", for a person to try.
    pub(crate) fn command(&self) -> String {
        let port = self.port.map(|port| format!("-p {port} ")).unwrap_or_default();
        let user = self.user.as_ref().map(|user| format!("{user}@")).unwrap_or_default();
        format!("ssh {port}{user}{}", self.host)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_usual_spelling_is_read_and_nothing_else_is() {
        let read = |typed| Destination::parse(typed).map(|destination| destination.arguments().join(" "));
        let cases = [
            (" nas ", "-- nas"),
            ("ana@corp@pi.lan", "-l ana@corp -- pi.lan"),
            ("pi.lan:2222", "-p 2222 -- pi.lan"),
            ("SSH://admin@[fd00::2]:2222/", "-l admin -p 2222 -- fd00::2"),
            ("[fd00::2]", "-- fd00::2"),
            ("fd00::2", "-- fd00::2"),
        ];
        for (typed, arguments) in cases {
            assert_eq!(read(typed).as_deref(), Some(arguments), "{typed}");
        }
        for typed in ["", "-oProxyCommand=x", "-l@nas", "nas -v", "a;b", "ana:pw@nas", "nas:ssh", "http://nas", "@nas"]
        {
            assert_eq!(read(typed), None, "{typed}");
        }
    }
}
