//! Which servers' certificates are trusted: the system's CAs, and what is in a `ca_file`.

use std::path::Path;
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use rustls_platform_verifier::Verifier;
use x509_cert::der::Decode;
use x509_cert::ext::pkix::SubjectAltName;

/// The certificates that are trusted beside the system's, and ours for a server that asks for one.
#[derive(Clone, Debug, Default)]
pub struct Trust {
    certificates: Vec<CertificateDer<'static>>,
    own: Option<Arc<(Vec<CertificateDer<'static>>, PrivateKeyDer<'static>)>>,
    accepts_any_server: bool,
}

impl Trust {
    /// A failure continues "`ca_file` ...".
    pub fn from_file(path: &Path) -> Result<Self, String> {
        let pem = std::fs::read(path).map_err(|error| format!("cannot be read at {}: {error}.", path.display()))?;
        Self::from_pem(&pem).ok_or_else(|| format!("holds no PEM certificate at {}.", path.display()))
    }

    pub fn from_pem(pem: &[u8]) -> Option<Self> {
        Some(Self { certificates: certificates_in(pem)?, ..Self::default() })
    }

    /// `None` unless both are PEM.
    pub fn with_client_certificate(self, chain: &[u8], key: &[u8]) -> Option<Self> {
        let own = (certificates_in(chain)?, PrivateKeyDer::from_pem_slice(key).ok()?);
        Some(Self { own: Some(Arc::new(own)), ..self })
    }

    /// Only for following another program's settings, where the operator has switched verification off.
    #[must_use]
    pub fn accepting_any_server(self) -> Self {
        Self { accepts_any_server: true, ..self }
    }
}

fn certificates_in(pem: &[u8]) -> Option<Vec<CertificateDer<'static>>> {
    let certificates: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(pem).collect();
    certificates.ok().filter(|certificates| !certificates.is_empty())
}

pub(super) fn tls_config(trust: Option<&Trust>) -> Result<ClientConfig, Error> {
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let builder = ClientConfig::builder_with_provider(Arc::clone(&provider)).with_safe_default_protocol_versions()?;
    let builder = match trust {
        None => builder.with_root_certificates(RootCertStore::empty()),
        Some(trust) => {
            let chains = Verifier::new_with_extra_roots(trust.certificates.clone(), provider)?;
            builder
                .dangerous()
                .with_custom_certificate_verifier(Arc::new(ListedOrIssued { listed: trust.clone(), chains }))
        }
    };
    match trust.and_then(|trust| trust.own.as_deref()) {
        Some((chain, key)) => builder.with_client_auth_cert(chain.clone(), key.clone_key()),
        None => Ok(builder.with_no_client_auth()),
    }
}

/// Also trusts a server whose own certificate is in the file, as curl does. `openssl req -x509` marks a self-signed
/// certificate as a CA's, which the usual verifier refuses from a server.
#[derive(Debug)]
struct ListedOrIssued {
    listed: Trust,
    chains: Verifier,
}

/// Such a certificate must still be in date and for that name, which is its common name if it lists no others.
fn check_listed(der: &CertificateDer<'_>, name: &ServerName<'_>, now: UnixTime) -> Result<(), Error> {
    let certificate = x509_cert::Certificate::from_der(der).map_err(|_| CertificateError::BadEncoding)?;
    let fields = certificate.tbs_certificate();
    let [not_before, not_after] = [fields.validity().not_before, fields.validity().not_after]
        .map(|time| UnixTime::since_unix_epoch(time.to_unix_duration()));
    if now < not_before {
        return Err(CertificateError::NotValidYetContext { time: now, not_before }.into());
    } else if now > not_after {
        return Err(CertificateError::ExpiredContext { time: now, not_after }.into());
    }
    let is_common_name = || {
        let common_name = fields.subject().common_name().ok().flatten();
        common_name.is_some_and(|own| own.value().eq_ignore_ascii_case(&name.to_str()))
    };
    if matches!(fields.get_extension::<SubjectAltName>(), Ok(None)) && is_common_name() {
        return Ok(());
    }
    rustls::client::verify_server_name(&ParsedCertificate::try_from(der)?, name)
}

impl ServerCertVerifier for ListedOrIssued {
    fn verify_server_cert(
        &self,
        own: &CertificateDer<'_>,
        issuers: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if self.listed.accepts_any_server {
            return Ok(ServerCertVerified::assertion());
        }
        if self.listed.certificates.iter().any(|listed| listed.as_ref() == own.as_ref()) {
            return check_listed(own, name, now).map(|()| ServerCertVerified::assertion());
        }
        self.chains.verify_server_cert(own, issuers, name, ocsp_response, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.chains.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.chains.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.chains.supported_verify_schemes()
    }
}
