//! Advice for a request to the engine that failed.

use mcp_common::{Error, FailureCause};

use super::address::{Address, Route};

/// An upstream's own advice names keys such as `url` and `token`, which `[docker]` does not have.
pub(super) fn explain(error: Error, address: &Address) -> Error {
    let Error::Service(mut failure) = error else { return error };
    let certificates = match &address.route {
        Route::Http(_, Some(tls)) => {
            Some(format!("ca.pem, cert.pem and key.pem are read from {}, where they exist.", tls.folder.display()))
        }
        _ => None,
    };
    failure.advice = match (failure.cause, failure.status) {
        (FailureCause::Status, None) if failure.said.contains("permission denied") => {
            Some("Add the user to the group docker there, which is as good as root access.".to_owned())
        }
        (_, None) if address.is_over_ssh() => failure.advice,
        (FailureCause::Tls, _) => certificates,
        (_, Some(400)) if failure.said.contains("HTTPS server") => {
            Some("It wants TLS: write its address with https://, or set DOCKER_TLS_VERIFY=1.".to_owned())
        }
        (FailureCause::Denied, None) => {
            return Error::operator(format!(
                "Permission denied on Docker's socket {address}. Add the user who runs this server to the socket's group \
                 (sudo usermod -aG docker $USER) and log in again; in a container, use --group-add. That is as good as root \
                 access: a read-only socket proxy, set as `host` in [docker], is safer."
            ));
        }
        (FailureCause::Unreachable, _) => {
            // A refused client certificate can also show as a connection that closes.
            let certificates = certificates.map(|advice| format!(" {advice}")).unwrap_or_default();
            Some(format!("Is it running? The address is from {}.{certificates}", address.origin))
        }
        (FailureCause::Denied, _) => {
            Some("A socket proxy must allow GET on version, containers, events, images and system.".to_owned())
        }
        (_, Some(300..=399)) => Some("The redirect was not followed: it may be a login page.".to_owned()),
        (FailureCause::Timeout, _) | (_, Some(407 | 429 | 500..)) => failure.advice,
        (FailureCause::Status | FailureCause::Shape, _) => None,
    };
    Error::Service(failure)
}

#[cfg(test)]
mod tests {
    use mcp_common::ServiceFailure;

    use super::*;

    #[test]
    fn a_socket_that_is_closed_to_this_user_is_for_the_operator_to_open() {
        let address = Address { route: Route::Socket("/d.sock".into()), origin: "DOCKER_HOST".into() };
        let denied = ServiceFailure::new("Docker", FailureCause::Denied, "could not be reached.").into();
        assert!(matches!(explain(denied, &address), Error::Operator(fix) if fix.contains("usermod -aG docker")));
    }
}
