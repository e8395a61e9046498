//! axum serves a page, a JSON route and the game on one port, and a cookie logs the player in.
//!
//! ```sh
//! npm run web-api
//! ```

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::{env, fs};

use axum::extract::{ConnectInfo, Request, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use hyper_util::rt::TokioIo;
use netmsg::net::{Config, Event, Peer, Server, ServerHandle};
use tokio::net::TcpListener;
use tungstenite::handshake::server::create_response_with_body;

use web_api::{ClientMsg, Said, ServerMsg};

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// The name of each player who has logged in, by the secret in the cookie.
#[derive(Clone, Default)]
struct Logins(Arc<Mutex<HashMap<String, String>>>);

impl Logins {
    fn name_of(&self, peer: &Peer) -> Option<String> {
        let secret =
            peer.header("cookie")?.split("; ").find_map(|cookie| cookie.strip_prefix("login="))?;
        self.0.lock().ok()?.get(secret).cloned()
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Outcome {
    let [_, addr, script] =
        Vec::from_iter(env::args()).try_into().or(Err("usage: web-api ADDRESS SCRIPT"))?;
    let (logins, script) = (Logins::default(), fs::read_to_string(script)?);

    // The game has no listener of its own.
    let (config, known) = (Config::new().with_schema(&web_api::schema())?, logins.clone());
    let game = Server::builder(&config)
        .accept_if(move |peer| is_own_page(peer) && known.name_of(peer).is_some());
    let game = game.bind().await?;

    let routes = Router::new()
        .route("/", get(Html(include_str!("index.html"))))
        .route("/page.js", get(([(header::CONTENT_TYPE, "text/javascript")], script)))
        .route("/login", post(log_in).with_state(logins.clone()))
        .route("/play", get(upgrade).with_state(game.handle()));
    let listener = TcpListener::bind(addr).await?;
    println!("open http://{}", listener.local_addr()?);
    tokio::select! {
        served = axum::serve(listener, routes.into_make_service_with_connect_info::<SocketAddr>()) => Ok(served?),
        played = play(game, logins) => played,
    }
}

/// A browser may also send the cookie when another site's page opens the WebSocket.
fn is_own_page(peer: &Peer) -> bool {
    peer.origin()
        .is_none_or(|origin| origin.split_once("://").map(|(_, host)| host) == peer.header("host"))
}

/// A real game would check a password here, and mark the cookie `Secure`.
async fn log_in(State(logins): State<Logins>, Json(name): Json<String>) -> impl IntoResponse {
    let secret = uuid::Uuid::new_v4().to_string();
    let cookie = format!("login={secret}; Path=/; HttpOnly; SameSite=Strict");
    logins.0.lock().expect("no holder panics").insert(secret, name.clone());
    ([(header::SET_COOKIE, cookie)], Json(format!("Welcome, {name}")))
}

async fn upgrade(
    State(game): State<ServerHandle<ServerMsg>>,
    ConnectInfo(addr): ConnectInfo<SocketAddr>,
    mut request: Request,
) -> Result<Response, StatusCode> {
    let response =
        create_response_with_body(&request, Default::default).or(Err(StatusCode::BAD_REQUEST))?;
    let (upgraded, (parts, _)) = (hyper::upgrade::on(&mut request), request.into_parts());
    // The stream is ready only once the response has been sent.
    tokio::spawn(async move {
        if let Ok(stream) = upgraded.await
            && let Err(refusal) = game.adopt_websocket(TokioIo::new(stream), addr, &parts)
        {
            eprintln!("{refusal}");
        }
    });
    Ok(response)
}

async fn play(mut game: Server<ClientMsg, ServerMsg>, logins: Logins) -> Outcome {
    while let Some(event) = game.recv().await {
        if let Event::Message(client, ClientMsg::Say(say)) = event
            && let Some(name) = game.peer(client).and_then(|peer| logins.name_of(peer))
        {
            game.to_all().send(&Said { name, text: say.text })?;
        }
    }
    Ok(())
}
