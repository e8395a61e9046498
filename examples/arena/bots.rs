//! Bots that chase gems, for company or for load. The first six play in the room `main`, the next
//! six in `main-2`, and so on.
//!
//! ```sh
//! cargo run -p arena --bin arena-bots -- 600 tcp://127.0.0.1:7777
//! ```

use std::env;
use std::error::Error;
use std::process::ExitCode;
use std::time::Duration;

use glam::Vec2;
use netmsg::net::{Config, Connection};
use tokio::task::JoinSet;

use arena::{ClientMsg, Login, PlayerId, ServerMsg, Steer, World};

/// The names of the bots in each room.
const NAMES: [&str; 6] = ["Bolt", "Comet", "Dash", "Echo", "Fizz", "Gizmo"];
/// How many ticks pass between a bot's decisions. Slow reactions give people a chance.
const REACTION_TICKS: u32 = 6;

#[tokio::main]
async fn main() -> ExitCode {
    let Ok(count) = env::args().nth(1).map_or(Ok(NAMES.len()), |count| count.parse()) else {
        eprintln!("expected the number of bots, and optionally the server's URL");
        return ExitCode::FAILURE;
    };
    let url = env::args().nth(2).unwrap_or("tcp://127.0.0.1:7777".into());
    let config = Config::new().with_schema(&arena::schema()).expect("the schema is valid");
    let bots: JoinSet<()> =
        (0..count).map(|number| keep_playing(url.clone(), config.clone(), number)).collect();
    bots.join_all().await;
    ExitCode::SUCCESS
}

async fn keep_playing(url: String, config: Config, number: usize) {
    let name = NAMES[number % NAMES.len()];
    let room = match number / NAMES.len() {
        0 => "main".to_owned(),
        index => format!("main-{}", index + 1),
    };
    loop {
        if let Err(error) = play(&url, &config, name, &room).await {
            eprintln!("{name} in {room}: {error}");
        }
        // A random wait, so that the bots do not all return at once.
        tokio::time::sleep(Duration::from_millis(fastrand::u64(1000..3000))).await;
    }
}

/// Plays until the connection ends.
async fn play(url: &str, config: &Config, name: &str, room: &str) -> Result<(), Box<dyn Error>> {
    let mut server = Connection::<ServerMsg, ClientMsg, _>::open(url, config).await?;
    let login = Login { request: 0, name: name.into(), room: room.into() };
    let reply = server.call(login, Duration::from_secs(10)).await?;
    let me = reply.player.map_err(|refusal| format!("refused: {refusal:?}"))?;

    while let Some(message) = server.recv().await? {
        let ServerMsg::World(world) = message else { continue };
        if world.tick % REACTION_TICKS == me % REACTION_TICKS {
            let heading = towards_nearest_gem(&world, me).unwrap_or_default();
            server.send(&Steer { heading }.into()).await?;
        }
    }
    Ok(())
}

fn towards_nearest_gem(world: &World, me: PlayerId) -> Option<Vec2> {
    let position = world.players.get(&me)?.position;
    let offsets = world.gems.values().map(|gem| gem.position - position);
    offsets.min_by(|a, b| a.length().total_cmp(&b.length()))?.try_normalize()
}
