//! Why a request got no reply, in words for people.

use std::error::Error as StdError;
use std::fmt;
use std::io::{self, ErrorKind};

use jiff::Timestamp;
use rustls::{AlertDescription, CertificateError};

use crate::text;

const MOST_NAMES: usize = 5;

#[derive(Debug, PartialEq)]
pub enum ConnectionFault {
    Certificate(CertificateFault),
    /// The handshake failed for another reason.
    Tls(String),
    /// The name does not resolve, with the resolver's words.
    Name(String),
    Refused,
    /// This user may not open the socket, with the system's words.
    Forbidden(String),
    /// The connection was made, and closed before a reply.
    Dropped,
    Other(String),
}

#[derive(Debug, PartialEq)]
pub enum CertificateFault {
    /// When, if that is known.
    Expired(Option<Timestamp>),
    NotValidYet,
    /// The names that it is for.
    OtherName(Vec<String>),
    /// It is self-signed, or its issuer is not known.
    Untrusted,
    Other(&'static str),
}

/// An I/O error's `source` skips the error that it wraps.
fn next_cause<'a>(error: &&'a (dyn StdError + 'static)) -> Option<&'a (dyn StdError + 'static)> {
    match error.downcast_ref::<io::Error>().and_then(io::Error::get_ref) {
        Some(wrapped) => Some(wrapped),
        None => (*error).source(),
    }
}

impl ConnectionFault {
    /// Its words never hold the request's URL.
    pub fn of(error: reqwest::Error) -> Self {
        let error: &(dyn StdError + 'static) = &error.without_url();
        let causes = || std::iter::successors(Some(error), next_cause);
        let root = causes().last().unwrap_or(error);
        let is_cut_short = causes().filter_map(|cause| cause.downcast_ref()).any(hyper::Error::is_incomplete_message);
        match (root.downcast_ref(), causes().filter_map(|cause| cause.downcast_ref()).last().map(io::Error::kind)) {
            (Some(rustls::Error::InvalidCertificate(fault)), _) => Self::Certificate(CertificateFault::of(fault)),
            (Some(other), _) => Self::Tls(handshake_failure(other)),
            _ if causes().any(|cause| cause.to_string() == "dns error") => Self::Name(root.to_string()),
            (_, Some(ErrorKind::ConnectionRefused)) => Self::Refused,
            (_, Some(ErrorKind::PermissionDenied)) => Self::Forbidden(root.to_string()),
            (_, Some(ErrorKind::ConnectionReset | ErrorKind::ConnectionAborted | ErrorKind::UnexpectedEof)) => {
                Self::Dropped
            }
            _ if is_cut_short => Self::Dropped,
            _ => Self::Other(root.to_string()),
        }
    }
}

fn handshake_failure(error: &rustls::Error) -> String {
    use AlertDescription::{BadCertificate, CertificateRequired, HandshakeFailure, ProtocolVersion, UnrecognisedName};
    match error {
        rustls::Error::InvalidMessage(_) => "it does not speak TLS on that port (try http://)".to_owned(),
        rustls::Error::AlertReceived(CertificateRequired | BadCertificate) => {
            "it wants a client certificate".to_owned()
        }
        rustls::Error::AlertReceived(UnrecognisedName) => "it has no certificate for that name".to_owned(),
        rustls::Error::AlertReceived(HandshakeFailure | ProtocolVersion) | rustls::Error::PeerIncompatible(_) => {
            "it refused the handshake, as when it offers only old TLS versions or ciphers".to_owned()
        }
        rustls::Error::AlertReceived(_) => {
            "it ended the handshake, as when it has no certificate for that name".to_owned()
        }
        other => other.to_string(),
    }
}

impl CertificateFault {
    fn of(fault: &CertificateError) -> Self {
        match fault {
            CertificateError::Expired => Self::Expired(None),
            CertificateError::ExpiredContext { not_after, .. } => Self::Expired(
                not_after.as_secs().try_into().ok().and_then(|second| Timestamp::from_second(second).ok()),
            ),
            CertificateError::NotValidYet | CertificateError::NotValidYetContext { .. } => Self::NotValidYet,
            CertificateError::NotValidForName => Self::OtherName(Vec::new()),
            CertificateError::NotValidForNameContext { presented, .. } => {
                // Each is written as `DnsName("example.org")`.
                let bare = |name: &String| name.split(['(', ')']).nth(1).unwrap_or(name).trim_matches('"').to_owned();
                Self::OtherName(presented.iter().map(bare).collect())
            }
            CertificateError::UnknownIssuer | CertificateError::BadSignature => Self::Untrusted,
            // The verifier gives these two only by name.
            CertificateError::Other(other) if other.to_string().contains("CaUsedAsEndEntity") => Self::Untrusted,
            CertificateError::Other(other) if other.to_string().contains("UnsupportedCertVersion") => {
                Self::Other("is of the obsolete version 1, which names no host: issue it with a subjectAltName")
            }
            CertificateError::Revoked => Self::Other("has been revoked"),
            CertificateError::InvalidPurpose | CertificateError::InvalidPurposeContext { .. } => {
                Self::Other("was not issued for a server")
            }
            _ => Self::Other("is malformed, or uses a key or signature that is not supported"),
        }
    }
}

/// A clause about the server: "its certificate has expired".
impl fmt::Display for ConnectionFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Certificate(fault) => write!(f, "its certificate {fault}"),
            Self::Tls(why) => write!(f, "TLS failed: {why}"),
            Self::Name(why) => write!(f, "its name does not resolve: {why}"),
            Self::Refused => f.write_str("connection refused"),
            Self::Dropped => f.write_str("it closed the connection without a reply"),
            Self::Forbidden(why) | Self::Other(why) => f.write_str(why),
        }
    }
}

impl fmt::Display for CertificateFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Expired(_) => f.write_str("has expired"),
            Self::NotValidYet => f.write_str("is not valid yet"),
            Self::OtherName(names) if names.is_empty() => f.write_str("was issued for another name"),
            Self::OtherName(names) => write!(f, "was issued for another name ({})", text::some_of(names, MOST_NAMES)),
            Self::Untrusted => f.write_str("is not trusted: it is self-signed, or its issuer is not known"),
            Self::Other(why) => f.write_str(why),
        }
    }
}
