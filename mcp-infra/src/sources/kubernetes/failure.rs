//! Says what went wrong in a kubeconfig's terms. `kube`'s own messages may quote the file, or a plugin's token.

use kube::client::AuthError;
use kube::config::KubeconfigError;
use mcp_common::{Error, FailureCause};
use serde::Deserialize;

use crate::model::wording::one_line;

const LONGEST_QUOTE: usize = 240;

/// `place` is a file or a context.
pub(super) fn of_kubeconfig(place: &str, error: &KubeconfigError) -> Error {
    let why = match error {
        KubeconfigError::Parse(fault) => {
            let line = fault.location().map(|location| format!(" at line {}", location.line())).unwrap_or_default();
            format!("it is not a kubeconfig's YAML{line}")
        }
        KubeconfigError::ReadConfig(cause, _) => cause.to_string(),
        other => other.to_string(),
    };
    Error::operator(format!("The kubeconfig cannot be used ({place}): {why}."))
}

pub(super) fn of_sign_in(error: &(dyn std::error::Error + 'static)) -> Error {
    let plugin = match error.downcast_ref() {
        Some(kube::Error::Auth(fault)) => Some(fault),
        _ => error.downcast_ref(),
    };
    let why = match plugin {
        Some(AuthError::AuthExecRun { cmd, out }) => {
            let said = one_line(&String::from_utf8_lossy(&out.stderr), LONGEST_QUOTE);
            format!(
                "its plugin {cmd} failed ({}): «{said}». It cannot prompt here, so sign in with kubectl first",
                out.status
            )
        }
        Some(AuthError::AuthExecStart(cause)) => {
            format!("its plugin cannot be started: {cause}. A client's PATH is short, so give the plugin's whole path")
        }
        Some(AuthError::AuthExecParse(_) | AuthError::ExecPluginFailed) => {
            "its plugin printed no credential".to_owned()
        }
        _ => one_line(&error.to_string(), LONGEST_QUOTE),
    };
    Error::operator(format!("Cannot sign in to Kubernetes with this kubeconfig: {why}."))
}

#[derive(Deserialize)]
struct Status {
    message: String,
}

/// The usual advice is about keys that `[kubernetes]` does not have.
pub(super) fn of_request(mut error: Error) -> Error {
    let Error::Service(failure) = &mut error else { return error };
    if let (Some(status), Ok(Status { message })) = (failure.status, serde_json::from_str(&failure.said)) {
        failure.problem = format!("answered HTTP {status}: {}.", one_line(&message, LONGEST_QUOTE));
    }
    let advice = match (failure.cause, failure.status) {
        (_, Some(401)) => "The kubeconfig's credentials are wrong, or have expired.",
        (_, Some(403)) => "The manual has the least role that suffices.",
        (_, Some(300..=399)) => "The redirect was not followed. Check `server` in the kubeconfig.",
        (FailureCause::Tls, _) => "Check `server` and the certificates in the kubeconfig.",
        (FailureCause::Unreachable | FailureCause::Denied, _) | (_, Some(404)) => {
            "Check the network, and `server` in the kubeconfig."
        }
        _ => return error,
    };
    failure.advice = Some(advice.to_owned());
    error
}
