//! A self-signed certificate for `localhost`. The parent makes it, and its servers inherit it.

#![allow(deprecated, reason = "both contenders use ring, as netmsg does")]

use std::env;
use std::sync::{Arc, LazyLock};

use tokio_rustls::rustls::crypto::ring::default_provider;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::{ClientConfig, RootCertStore, ServerConfig};

const VARIABLE: &str = "NETMSG_BENCH_PEM";

/// The certificate, then its key.
pub static PEM: LazyLock<String> = LazyLock::new(|| {
    env::var(VARIABLE).unwrap_or_else(|_| {
        let made = rcgen::generate_simple_self_signed(["localhost".into()]).expect("a valid name");
        made.cert.pem() + &made.signing_key.serialize_pem()
    })
});

pub static CLIENT: LazyLock<Arc<ClientConfig>> = LazyLock::new(|| {
    let mut roots = RootCertStore::empty();
    roots.add(certificate()).expect("a valid certificate");
    let builder = ClientConfig::builder_with_provider(default_provider().into());
    let builder = builder.with_safe_default_protocol_versions().expect("ring supports them");
    builder.with_root_certificates(roots).with_no_client_auth().into()
});

pub fn for_child() -> [(&'static str, &'static str); 1] {
    [(VARIABLE, &PEM)]
}

pub fn server_config() -> Arc<ServerConfig> {
    let key = PrivateKeyDer::from_pem_slice(PEM.as_bytes()).expect("a valid key");
    let builder = ServerConfig::builder_with_provider(default_provider().into());
    let builder = builder.with_safe_default_protocol_versions().expect("ring supports them");
    builder
        .with_no_client_auth()
        .with_single_cert(vec![certificate()], key)
        .expect("the key fits")
        .into()
}

fn certificate() -> CertificateDer<'static> {
    CertificateDer::from_pem_slice(PEM.as_bytes()).expect("a valid certificate")
}
