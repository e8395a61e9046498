//! A server's certificate, and the certificates that a client trusts.

use alloc::format;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use std::io;
use std::sync::{LazyLock, PoisonError, RwLock};

use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName};
use rustls::{ClientConfig, ClientConnection, RootCertStore, ServerConfig, ServerConnection};

/// A server's certificate and private key, for TLS 1.2 and 1.3.
///
/// Clones share the certificate, so keep one to [replace](Self::replace_pem) it while the server runs.
///
/// ```
/// use netmsg::net::Tls;
///
/// fn load() -> std::io::Result<Tls> {
///     Tls::from_pem(&std::fs::read("fullchain.pem")?, &std::fs::read("privkey.pem")?)
/// }
///
/// let error = Tls::from_pem(b"not PEM", b"").unwrap_err();
/// assert!(error.to_string().contains("no certificate"));
/// ```
#[derive(Clone)]
pub struct Tls(Arc<RwLock<Arc<ServerConfig>>>);

impl Tls {
    /// Reads a certificate chain, with the server's own certificate first, and its private key. The
    /// key is PKCS #8, PKCS #1 or SEC1, without a password: RSA of 2,048 to 4,096 bits, ECDSA on P-256
    /// or P-384, or Ed25519.
    ///
    /// # Errors
    /// Either is missing or not valid, or the key does not belong to the certificate.
    pub fn from_pem(certificate_chain: &[u8], private_key: &[u8]) -> io::Result<Self> {
        Ok(Self(Arc::new(RwLock::new(server_config(certificate_chain, private_key)?))))
    }

    /// Replaces the certificate for every later handshake. Connected clients are not disturbed.
    ///
    /// ```
    /// use netmsg::net::Tls;
    ///
    /// fn renew(tls: &Tls) -> std::io::Result<()> {
    ///     tls.replace_pem(&std::fs::read("fullchain.pem")?, &std::fs::read("privkey.pem")?)
    /// }
    ///
    /// // It refuses the same input as `from_pem`.
    /// let error = Tls::from_pem(b"not PEM", b"").unwrap_err();
    /// assert!(error.to_string().contains("no certificate"));
    /// ```
    ///
    /// # Errors
    /// As [`from_pem`](Self::from_pem). The old certificate then stays in use.
    pub fn replace_pem(&self, certificate_chain: &[u8], private_key: &[u8]) -> io::Result<()> {
        let config = server_config(certificate_chain, private_key)?;
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = config;
        Ok(())
    }

    fn current(&self) -> Arc<ServerConfig> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Begins a server's side of TLS.
    pub(super) fn server(&self) -> io::Result<ServerConnection> {
        ServerConnection::new(self.current()).map_err(io::Error::other)
    }

    /// The settings for WebTransport, which look the certificate up at each handshake.
    #[cfg(feature = "webtransport")]
    pub(super) fn for_quic(&self) -> io::Result<quinn::crypto::rustls::QuicServerConfig> {
        use rustls::server::{ClientHello, ResolvesServerCert};

        #[derive(Debug)]
        struct Current(Tls);

        impl ResolvesServerCert for Current {
            fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<rustls::sign::CertifiedKey>> {
                self.0.current().cert_resolver.resolve(hello)
            }
        }

        let mut config = ServerConfig::clone(&self.current());
        config.cert_resolver = Arc::new(Current(self.clone()));
        config.alpn_protocols = alloc::vec![wtransport::tls::WEBTRANSPORT_ALPN.to_vec()];
        config.try_into().map_err(io::Error::other)
    }
}

impl fmt::Debug for Tls {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tls").finish_non_exhaustive()
    }
}

/// The root certificates that a client trusts besides the system's.
#[derive(Clone, Debug)]
pub(super) struct Roots(RootCertStore);

impl Roots {
    /// Only the system's.
    pub(super) const SYSTEM: Self = Self(RootCertStore { roots: Vec::new() });

    #[cfg(feature = "webtransport")]
    pub(super) fn of(roots: &[rustls::pki_types::TrustAnchor<'static>]) -> Self {
        Self(RootCertStore { roots: roots.to_vec() })
    }

    pub(super) fn add_pem(&mut self, pem: &[u8]) -> io::Result<()> {
        certificates(pem)?.into_iter().try_for_each(|certificate| {
            self.0.add(certificate).map_err(|error| invalid("bad root certificate", error))
        })
    }

    /// The settings of a client that trusts these roots and the system's.
    pub(super) fn client_config(&self) -> io::Result<ClientConfig> {
        static SYSTEM_ROOTS: LazyLock<Arc<RootCertStore>> = LazyLock::new(load_system_roots);
        let mut roots = SYSTEM_ROOTS.clone();
        if !self.0.is_empty() {
            Arc::make_mut(&mut roots).extend(self.0.roots.iter().cloned());
        }
        let builder = ClientConfig::builder_with_provider(cryptography());
        let builder = builder.with_safe_default_protocol_versions().map_err(io::Error::other)?;
        Ok(builder.with_root_certificates(roots).with_no_client_auth())
    }

    /// Begins a client's side of TLS.
    pub(super) fn client_for(&self, host: &str) -> io::Result<ClientConnection> {
        let name = ServerName::try_from(String::from(host))
            .map_err(|error| io::Error::new(io::ErrorKind::InvalidInput, error))?;
        ClientConnection::new(Arc::new(self.client_config()?), name).map_err(io::Error::other)
    }
}

#[allow(deprecated, reason = "ring lacks post-quantum ciphers, but builds without CMake or NASM")]
fn cryptography() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

fn load_system_roots() -> Arc<RootCertStore> {
    let (found, mut roots) = (rustls_native_certs::load_native_certs(), RootCertStore::empty());
    for error in found.errors {
        tracing::warn!(%error, "cannot read some of the system's root certificates");
    }
    roots.add_parsable_certificates(found.certs);
    Arc::new(roots)
}

fn server_config(certificate_chain: &[u8], private_key: &[u8]) -> io::Result<Arc<ServerConfig>> {
    let chain = certificates(certificate_chain)?;
    let key = key(private_key)?;
    let builder = ServerConfig::builder_with_provider(cryptography());
    let builder = builder.with_safe_default_protocol_versions().map_err(io::Error::other)?;
    let config = builder.with_no_client_auth().with_single_cert(chain, key);
    config.map(Arc::new).map_err(|error| match error {
        rustls::Error::InconsistentKeys(_) => {
            invalid("wrong private key", "it does not match the first certificate of the chain")
        }
        rustls::Error::InvalidCertificate(error) => invalid("bad certificate", error),
        _ => invalid(
            "unsupported or damaged private key",
            "it must be RSA of 2048 to 4096 bits, ECDSA on the named curve P-256 or P-384, or Ed25519. \
             An ECDSA key must also hold its public key, which Java leaves out: add it with \
             `openssl ec -in key.pem -out full.pem`",
        ),
    })
}

fn key(pem: &[u8]) -> io::Result<PrivateKeyDer<'static>> {
    PrivateKeyDer::from_pem_slice(without_bom(pem)).map_err(|error| {
        let text = String::from_utf8_lossy(pem);
        match error {
            _ if text.contains("ENCRYPTED") => invalid(
                "the private key has a password",
                "remove it with `openssl pkey -in key.pem -out plain.pem`",
            ),
            pem::Error::NoItemsFound if text.contains("PUBLIC KEY") => {
                invalid("no private key", "this is a public key")
            }
            pem::Error::NoItemsFound => {
                invalid("no private key", "expected a PEM `PRIVATE KEY` section")
            }
            error => invalid("bad private key", error),
        }
    })
}

fn certificates(pem: &[u8]) -> io::Result<Vec<CertificateDer<'static>>> {
    let found: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(without_bom(pem)).collect();
    let found = found.map_err(|error| invalid("bad certificate", error))?;
    if found.is_empty() {
        return Err(invalid("no certificate", "expected a PEM `CERTIFICATE` section"));
    }
    Ok(found)
}

/// A byte order mark, as Windows editors write, would hide the first PEM section.
fn without_bom(pem: &[u8]) -> &[u8] {
    pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(pem)
}

fn invalid(problem: &str, cause: impl fmt::Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("{problem}: {cause}"))
}
