//! Advice for a request to the engine that failed.

use mcp_common::Error;

use super::address::Address;

/// An upstream's own advice names keys such as `url` and `token`, which `[docker]` does not have. An [`Error`] holds
/// cause and advice as one text, so this goes by its words.
pub(crate) fn explain(error: Error, address: &Address) -> Error {
    let Error::Service { service, status, problem } = error else { return error };
    let cause = problem.split(" Check ").next().unwrap_or_default().replace("`url`", "address");
    let problem = match status {
        None if cause.contains("Permission denied") || cause.contains("Access is denied") => {
            return Error::operator(format!(
                "Permission denied on Docker's socket {address}. Add the user who runs this server to the socket's group \
                 (sudo usermod -aG docker $USER) and log in again; in a container, use --group-add. That is as good as root \
                 access: a read-only socket proxy, set as `host` in [docker], is safer."
            ));
        }
        None if cause.starts_with("could not be reached") => {
            format!("{cause} Is it running? The address is from {}.", address.origin)
        }
        Some(401 | 403) => format!("{cause} A socket proxy must allow GET on version, containers, events and system."),
        _ => cause,
    };
    Error::Service { service, status, problem }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io;

    use super::*;
    use crate::sources::docker::address::Route;

    #[test]
    fn a_socket_that_is_closed_to_this_user_is_for_the_operator_to_open() {
        let address = Address { route: Route::Socket("/d.sock".into()), origin: "DOCKER_HOST".into() };
        let denied = Error::service("Docker", io::Error::from(rustix::io::Errno::ACCESS).to_string());
        assert!(matches!(explain(denied, &address), Error::Operator(fix) if fix.contains("usermod -aG docker")));
    }
}
