//! The arena's messages. The TypeScript and the C# are generated from their schema, schema.json.

use std::collections::BTreeMap;

use glam::Vec2;
use netmsg::prelude::*;
use netmsg::schema::Schema;

/// How many times a second the world moves on and is sent.
pub const TICK_RATE: u32 = 30;
/// The floor's size in metres. Positions start at its top left corner.
pub const FLOOR: Vec2 = Vec2::new(32.0, 22.0);
/// A player's radius in metres.
pub const PLAYER_RADIUS: f32 = 0.8;
/// How many gems win a round.
pub const WINNING_SCORE: u8 = 30;
/// How many gems a player sees. They are the nearest ones.
pub const VISIBLE_GEMS: usize = 8;

pub type PlayerId = u32;
pub type GemId = u8;

/// Asks to play in a room, which is created if nobody is in it yet.
#[derive(NetMessage)]
#[msg(id = 1, reply = LoginReply)]
pub struct Login {
    #[msg(request_id)]
    pub request: u32,
    #[msg(max = 48)]
    pub name: String,
    #[msg(max = 48)]
    pub room: String,
}

#[derive(NetMessage)]
#[msg(id = 2)]
pub struct LoginReply {
    #[msg(request_id)]
    pub request: u32,
    /// The new player's key in the world's map of players.
    pub player: Result<PlayerId, Refusal>,
}

#[derive(NetData, Debug, PartialEq)]
#[msg(tag = u8)]
pub enum Refusal {
    /// The name is blank, or has a control character.
    BadName,
    RoomFull,
}

/// Sets the direction in which the player moves, until the next `Steer`. Zero stops the player.
#[derive(NetMessage)]
#[msg(id = 3)]
pub struct Steer {
    #[msg(quantize(min = -1, max = 1, steps = 20))]
    pub heading: Vec2,
}

/// Figures for the whole server, sent once a second.
#[derive(NetMessage)]
#[msg(id = 4, varint)]
pub struct Statistics {
    pub clients: u32,
    pub rooms: u32,
    pub bytes_sent_per_second: u32,
    /// Since this client connected. It wraps around.
    pub bytes_sent_to_you: u32,
}

/// The state of one room, synced at every tick.
#[derive(NetMessage, Default)]
#[msg(id = 5)]
pub struct World {
    pub tick: u32,
    pub players: BTreeMap<PlayerId, Player>,
    /// Each player gets only the nearest gems.
    #[msg(view)]
    pub gems: BTreeMap<GemId, Gem>,
    /// The name of the player who won the last round.
    pub last_winner: Option<String>,
}

#[derive(NetData)]
pub struct Player {
    pub name: String,
    #[msg(quantize(min = 0, max = 32, steps = 100))]
    pub position: Vec2,
    #[msg(quantize(min = -1, max = 1, steps = 20))]
    pub heading: Vec2,
    /// Only the server needs this, so it is not sent.
    #[msg(skip)]
    pub velocity: Vec2,
    pub score: u8,
}

#[derive(NetData)]
pub struct Gem {
    #[msg(quantize(min = 0, max = 32, steps = 100))]
    pub position: Vec2,
}

#[derive(MessageSet)]
pub enum ClientMsg {
    Login(Login),
    Steer(Steer),
}

#[derive(MessageSet)]
pub enum ServerMsg {
    LoginReply(LoginReply),
    Statistics(Statistics),
    World(World),
}

/// The version makes the protocol managed: netmsg pings, resumes a cut link, and syncs only changes.
pub fn schema() -> Schema {
    Schema::new(Framing::ID_LEN)
        .with_client_set::<ClientMsg>()
        .with_server_set::<ServerMsg>()
        .with_version("1.0")
        .with_const("TICK_RATE", TICK_RATE)
        .with_const("FLOOR_WIDTH", FLOOR.x)
        .with_const("FLOOR_HEIGHT", FLOOR.y)
        .with_const("PLAYER_RADIUS", PLAYER_RADIUS)
        .with_const("WINNING_SCORE", WINNING_SCORE)
}
