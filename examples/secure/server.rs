//! Relays each line to all clients, whichever of its four listeners they came through.
//! docs/secure.md shows how to make the certificate.
//!
//! ```sh
//! cargo run -p secure --bin secure-server -- cert.pem key.pem
//! ```

use std::process::ExitCode;
use std::{env, fs, io};

use netmsg::net::{Config, Event, Server, Tls};

use secure::{ClientMsg, Said, Say, ServerMsg};

const DEFAULT_ADDRS: [&str; 4] =
    ["127.0.0.1:7777", "127.0.0.1:7778", "127.0.0.1:8080", "127.0.0.1:8443"];

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let args: Vec<String> = env::args().skip(1).collect();
    let result = match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [certificate, key] => serve(certificate, key, DEFAULT_ADDRS).await,
        [certificate, key, tcp, tls, ws, wss] => serve(certificate, key, [tcp, tls, ws, wss]).await,
        _ => Err(io::Error::other("expected CERT.pem KEY.pem, and optionally four addresses")),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    eprintln!("cannot serve: {error}");
    ExitCode::FAILURE
}

fn read(path: &str) -> io::Result<Vec<u8>> {
    fs::read(path).map_err(|error| io::Error::other(format!("{path}: {error}")))
}

async fn serve(certificate: &str, key: &str, addrs: [&str; 4]) -> io::Result<()> {
    let tls = Tls::from_pem(&read(certificate)?, &read(key)?)?;
    let mut server = Server::<ClientMsg, ServerMsg>::builder(&Config::new())
        .tcp(addrs[0])
        .tls(addrs[1], &tls)
        .websocket(addrs[2])
        .secure_websocket(addrs[3], &tls)
        .bind()
        .await?;
    for (scheme, addr) in ["tcp", "tls", "ws", "wss"].iter().zip(server.local_addrs()) {
        println!("listening on {scheme}://{addr}");
    }

    while let Some(event) = server.recv().await {
        let Event::Message(client, ClientMsg::Say(Say { text })) = event else { continue };
        let Some(peer) = server.peer(client) else { continue };
        let said = Said { transport: format!("{:?}", peer.transport()), text };
        server.to_all().send(&said)?;
    }
    Ok(())
}
