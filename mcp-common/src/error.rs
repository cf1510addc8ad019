//! The one error type, divided by who can put it right.

/// A result whose failure is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call has no answer. Each message says what went wrong and what to try.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The caller can fix it, with other arguments.
    #[error("{0}")]
    Caller(String),
    /// The person who runs the server can fix it, in its configuration.
    #[error("{0}")]
    Operator(String),
    /// An outside service failed.
    #[error("{service} {problem}")]
    Service {
        service: &'static str,
        /// The HTTP status, when the service got as far as sending one.
        status: Option<u16>,
        /// Continues a sentence that starts with the service's name.
        problem: String,
    },
    /// A defect of ours.
    #[error("Internal error: {0}. This is a defect of the server, not of the question.")]
    Internal(String),
}

impl Error {
    pub fn caller(message: impl Into<String>) -> Self {
        Self::Caller(message.into())
    }

    pub fn operator(message: impl Into<String>) -> Self {
        Self::Operator(message.into())
    }

    /// `problem` continues a sentence that starts with the service's name: "sent no laps."
    pub fn service(service: &'static str, problem: impl Into<String>) -> Self {
        Self::Service { service, status: None, problem: problem.into() }
    }

    pub fn internal(cause: impl std::fmt::Display) -> Self {
        Self::Internal(cause.to_string())
    }

    /// The HTTP status with which a service failed.
    pub fn status(&self) -> Option<u16> {
        match self {
            Self::Service { status, .. } => *status,
            _ => None,
        }
    }

    /// The word for this kind of failure in a log.
    pub(crate) fn outcome(&self) -> &'static str {
        match self {
            Self::Caller(_) => "caller_error",
            Self::Operator(_) => "operator_error",
            Self::Service { .. } => "service_error",
            Self::Internal(_) => "internal_error",
        }
    }
}
