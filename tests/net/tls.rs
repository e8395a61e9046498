use std::process::Stdio;
use std::sync::Arc;

use netmsg::net::{Config, DisconnectReason as Reason, Tls, Transport};
use support::tools::or_skip;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;
use tokio::process::Command;
use tokio_rustls::rustls::{ClientConfig, RootCertStore, ServerConfig};
use tokio_rustls::{TlsAcceptor, TlsConnector};

use crate::support::*;

#[tokio::test]
async fn a_connection_can_wrap_the_games_own_tls_stream() {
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

#[tokio::test]
async fn openssl_speaks_tls_1_2_and_1_3_with_the_server() {
    let version = Command::new("openssl").arg("version").output().await.ok();
    let version = version.filter(|output| output.stdout.starts_with(b"OpenSSL"));
    let Some(_) = or_skip(version, "OpenSSL") else { return };
    let (mut server, folder) = (serve(patient()).await, tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("root.pem"), &CERTIFICATE.chain).unwrap();
    for version in ["-tls1_2", "-tls1_3"] {
        let mut command = Command::new("openssl");
        command.args([
            "s_client",
            "-quiet",
            "-verify_return_error",
            "-CAfile",
            "root.pem",
            version,
        ]);
        command.arg("-connect").arg(addr_of(&server, Transport::Tls).to_string());
        command.current_dir(&folder).kill_on_drop(true).stderr(Stdio::null());
        let mut client = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        client.stdin.as_mut().unwrap().write_all(&frame("你好")).await.unwrap();
        let id = arrival(&mut server).await;
        assert_eq!(message_of(&mut server, id).await, chat("你好"));
        server.to(id).disconnect_with(&chat("bye")).unwrap();
        assert!(matches!(departure_of(&mut server, id).await, Reason::Kicked));
        let mut received = Vec::new();
        soon(client.stdout.as_mut().unwrap().read_to_end(&mut received)).await.unwrap();
        assert_eq!(received, frame("bye"));
        // It fails if the stream ends without `close_notify`.
        assert!(soon(client.wait()).await.unwrap().success());
    }
}

#[tokio::test]
async fn a_client_that_ends_without_close_notify_has_closed() {
    let mut server = serve(patient()).await;
    let (id, mut peer) = join(&mut server, Transport::Tls).await;
    server.send(id, &chat("a")).unwrap();
    server.flush();
    peer.recv().await.unwrap();
    drop(peer);
    assert!(matches!(departure_of(&mut server, id).await, Reason::Closed));
}

#[tokio::test]
async fn a_certificate_that_is_unknown_or_for_another_name_is_refused() {
    let other = Certificate::new("other.example");
    let builder = Game::builder(&patient()).tls("127.0.0.1:0", &other.tls());
    let server = builder.secure_websocket("127.0.0.1:0", &other.tls()).bind().await.unwrap();
    for (scheme, addr) in ["tls", "wss"].into_iter().zip(server.local_addrs()) {
        for (config, cause) in
            [(patient(), "UnknownIssuer"), (other.trusted_by(patient()), "not valid for name")]
        {
            let error = Peer::open(format!("{scheme}://{addr}"), &config).await.unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
}

#[tokio::test]
async fn a_new_certificate_serves_new_clients_and_disturbs_no_old_one() {
    let (tls, renewed) = (CERTIFICATE.tls(), Certificate::new("127.0.0.1"));
    let mut server = Game::builder(&patient()).tls("127.0.0.1:0", &tls).bind().await.unwrap();
    let url = format!("tls://{}", server.local_addr());
    tls.replace_pem(renewed.chain.as_bytes(), CERTIFICATE.key.as_bytes()).unwrap_err();
    let mut old = open(&url).await.unwrap();
    let id = arrival(&mut server).await;

    tls.replace_pem(renewed.chain.as_bytes(), renewed.key.as_bytes()).unwrap();
    old.send(&chat("still here")).await.unwrap();
    assert_eq!(message_of(&mut server, id).await, chat("still here"));
    open(&url).await.unwrap_err();
    Peer::open(&url, &renewed.trusted_by(patient())).await.unwrap();
}

#[test]
fn bad_pem_names_its_cause_and_windows_text_is_fine() {
    let Certificate { chain, key } = &*CERTIFICATE;
    let junk = |kind| format!("-----BEGIN {kind}-----\nAAAA\n-----END {kind}-----\n");
    for (chain, key, cause) in [
        (key, chain, "no certificate"),
        (chain, chain, "no private key"),
        (chain, &junk("ENCRYPTED PRIVATE KEY"), "has a password"),
        (
            chain,
            &junk("RSA PRIVATE KEY").replace("AAAA", "Proc-Type: 4,ENCRYPTED"),
            "has a password",
        ),
        (chain, &junk("PUBLIC KEY"), "a public key"),
        (chain, &junk("PRIVATE KEY"), "ECDSA on the named curve P-256 or P-384"),
        (&junk("CERTIFICATE"), key, "bad certificate"),
        (&chain[..100].to_owned(), key, "bad certificate"),
        (chain, &Certificate::new("other.example").key, "does not match"),
    ] {
        let error = Tls::from_pem(chain.as_bytes(), key.as_bytes()).unwrap_err();
        assert!(error.to_string().contains(cause), "{cause}: {error}");
    }
    Config::new().with_root_certificate(junk("CERTIFICATE").as_bytes()).unwrap_err();

    let both = format!("\u{feff}{chain}\n{key}").replace('\n', "\r\n");
    Tls::from_pem(both.as_bytes(), both.as_bytes()).unwrap();
}
