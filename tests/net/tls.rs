use std::sync::Arc;

use tokio::net::TcpListener;
use tokio_rustls::rustls::{ClientConfig, RootCertStore, ServerConfig};
use tokio_rustls::{TlsAcceptor, TlsConnector};

use crate::support::*;

#[tokio::test]
async fn messages_cross_tls() {
    let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let key = made.signing_key.serialize_der().try_into().unwrap();
    let mut roots = RootCertStore::empty();
    roots.add(made.cert.der().clone()).unwrap();
    #[allow(deprecated, reason = "ring builds quickest, and the cipher is not under test")]
    let crypto = Arc::new(tokio_rustls::rustls::crypto::ring::default_provider());
    let client =
        ClientConfig::builder_with_provider(crypto.clone()).with_safe_default_protocol_versions();
    let client = client.unwrap().with_root_certificates(roots).with_no_client_auth();
    let server = ServerConfig::builder_with_provider(crypto).with_safe_default_protocol_versions();
    let server = server.unwrap().with_no_client_auth();
    let server = server.with_single_cert(vec![made.cert.der().clone()], key).unwrap();

    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let stream = dial(listener.local_addr().unwrap()).await;
    let echo = tokio::spawn(async move {
        let stream = listener.accept().await.unwrap().0;
        let mut peer = Peer::new(TlsAcceptor::from(Arc::new(server)).accept(stream).await.unwrap());
        while let Some(message) = peer.recv().await.unwrap() {
            peer.send(&message).await.unwrap();
        }
        peer.close().await.unwrap();
    });

    let name = "localhost".try_into().unwrap();
    let stream = TlsConnector::from(Arc::new(client)).connect(name, stream).await.unwrap();
    let (mut incoming, mut outgoing) = Peer::new(stream).split();
    for message in [chat("你好"), numbered(1, 1_000_000), Beat.into()] {
        outgoing.send(&message).await.unwrap();
        assert!(soon(incoming.recv()).await.unwrap() == Some(message));
    }
    outgoing.close().await.unwrap();
    assert_eq!(soon(incoming.recv()).await.unwrap(), None);
    echo.await.unwrap();
}
