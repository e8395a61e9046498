//! Prints the chat, and answers each greeting.
//!
//! ```sh
//! cargo run -p secure --bin secure-bot -- tcp://127.0.0.1:7777
//! cargo run -p secure --bin secure-bot -- wss://localhost:8443 cert.pem
//! ```

use std::error::Error;
use std::process::ExitCode;
use std::{env, fs};

use netmsg::net::{Config, Connection};

use secure::{ClientMsg, Heartbeat, Said, Say, ServerMsg};

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let url = env::args().nth(1).unwrap_or("tcp://127.0.0.1:7777".into());
    let Err(error) = chat(&url, env::args().nth(2)).await else { return ExitCode::SUCCESS };
    eprintln!("cannot chat with {url}: {error}");
    ExitCode::FAILURE
}

async fn chat(url: &str, certificate: Option<String>) -> Result<(), Box<dyn Error>> {
    let mut config = Config::new().with_heartbeat(Heartbeat);
    if let Some(path) = certificate {
        let pem = fs::read(&path).map_err(|error| format!("{path}: {error}"))?;
        config = config.with_root_certificate(&pem)?;
    }
    let mut server = Connection::<ServerMsg, ClientMsg, _>::open(url, &config).await?;
    server.send(&Say { text: "the bot is here".into() }.into()).await?;

    while let Some(ServerMsg::Said(Said { transport, text })) = server.recv().await? {
        // Escaped, since another player's text could hold terminal commands.
        println!("{transport}: {}", text.escape_debug());
        if text.starts_with("hello") {
            server.send(&Say { text: format!("welcome over {transport}") }.into()).await?;
        }
    }
    Ok(())
}
