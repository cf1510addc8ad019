//! The one error type, divided by who can put it right.

use std::fmt;

/// A result whose failure is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call has no answer. Each message says what went wrong and what to try.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The caller can fix it, with other arguments. An ambiguous name lists its candidates.
    #[error("{0}")]
    Caller(String),
    /// The person who runs the server can fix it, in its configuration.
    #[error("{0}")]
    Operator(String),
    /// An outside service failed. Only this kind lets stale data be served.
    #[error("{0}")]
    Service(Box<ServiceFailure>),
    /// A defect of ours.
    #[error("Internal error: {0}. This is a defect of the server, not of the question.")]
    Internal(String),
}

/// Shown as "`service` `problem` `advice` `context`". Code decides by `cause` and `status`, never by those words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServiceFailure {
    /// As people know it: "OpenF1", or "Docker on nas".
    pub service: String,
    pub cause: FailureCause,
    /// The HTTP status, when the service got as far as sending one.
    pub status: Option<u16>,
    /// Continues a sentence that starts with the service's name.
    pub problem: String,
    /// What to try. A client that knows better replaces it.
    pub advice: Option<String>,
    /// More sentences, added on the way up: what the failure means for this question.
    pub context: Vec<String>,
    /// The start of the service's own words, masked, for a client that must recognise them. Empty if it said nothing.
    pub said: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureCause {
    /// No connection was made, or it closed before a reply.
    Unreachable,
    /// HTTP 401 or 403 or, with no status, a socket that this user may not open.
    Denied,
    /// The handshake or the certificate.
    Tls,
    /// No whole reply in time, or no turn within the rate limit.
    Timeout,
    /// Any other status that is no answer.
    Status,
    /// A reply that is cut off, too large, or not what was asked for.
    Shape,
}

/// Who can fix an [`Error`], for logs and metrics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorKind {
    Caller,
    Operator,
    Service,
    Internal,
}

impl Error {
    pub fn caller(message: impl Into<String>) -> Self {
        Self::Caller(message.into())
    }

    pub fn operator(message: impl Into<String>) -> Self {
        Self::Operator(message.into())
    }

    /// A service sent something else than was asked for. `problem` follows its name: "sent no laps."
    pub fn service(service: impl Into<String>, problem: impl Into<String>) -> Self {
        ServiceFailure::new(service, FailureCause::Shape, problem).into()
    }

    pub fn internal(cause: impl fmt::Display) -> Self {
        Self::Internal(cause.to_string())
    }

    pub fn service_failure(&self) -> Option<&ServiceFailure> {
        match self {
            Self::Service(failure) => Some(failure),
            _ => None,
        }
    }

    /// The HTTP status with which a service failed.
    pub fn status(&self) -> Option<u16> {
        self.service_failure()?.status
    }

    /// Adds a sentence to a service's failure. Any other error stays as it is.
    #[must_use]
    pub fn with_context(mut self, sentence: impl Into<String>) -> Self {
        if let Self::Service(failure) = &mut self {
            failure.context.push(sentence.into());
        }
        self
    }

    pub(crate) fn kind(&self) -> ErrorKind {
        match self {
            Self::Caller(_) => ErrorKind::Caller,
            Self::Operator(_) => ErrorKind::Operator,
            Self::Service(_) => ErrorKind::Service,
            Self::Internal(_) => ErrorKind::Internal,
        }
    }
}

impl ServiceFailure {
    pub fn new(service: impl Into<String>, cause: FailureCause, problem: impl Into<String>) -> Self {
        let (service, problem) = (service.into(), problem.into());
        Self { service, cause, status: None, problem, advice: None, context: Vec::new(), said: String::new() }
    }

    #[must_use]
    pub fn with_advice(self, advice: impl Into<String>) -> Self {
        Self { advice: Some(advice.into()), ..self }
    }
}

impl From<ServiceFailure> for Error {
    fn from(failure: ServiceFailure) -> Self {
        Self::Service(Box::new(failure))
    }
}

impl fmt::Display for ServiceFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.service, self.problem)?;
        self.advice.iter().chain(&self.context).try_for_each(|sentence| write!(f, " {sentence}"))
    }
}

impl FailureCause {
    pub fn of_status(status: u16) -> Self {
        match status {
            200..=299 => Self::Shape,
            401 | 403 => Self::Denied,
            _ => Self::Status,
        }
    }
}

impl ErrorKind {
    pub(crate) const ALL: [Self; 4] = [Self::Caller, Self::Operator, Self::Service, Self::Internal];

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Caller => "caller_error",
            Self::Operator => "operator_error",
            Self::Service => "service_error",
            Self::Internal => "internal_error",
        }
    }
}
