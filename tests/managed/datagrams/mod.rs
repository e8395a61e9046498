//! WebTransport and `send_unreliable`. `sync::datagrams` has the states of each language's client.

mod floods;
mod independent;
mod listener;
pub mod relay;
mod unreliable;
mod url_lists;

use netmsg::net::{ClientId, Config, ServerBuilder};

use crate::protocol::*;
use crate::serving::*;

fn quic_builder(config: &Config) -> ServerBuilder<ClientMsg, ServerMsg> {
    Game::builder(config).webtransport("127.0.0.1:0", &tls())
}

fn url_of(server: &Game) -> String {
    format!("https://{}", server.local_addr())
}

async fn join(server: &mut Game, url: &str) -> (Client, ClientId) {
    let client = Client::open(url, &config()).await.unwrap();
    (client, arrival(server).await)
}
