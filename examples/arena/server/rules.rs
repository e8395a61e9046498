//! The rules of the game. They know nothing of the network.

use glam::Vec2;

use arena::{FLOOR, PLAYER_RADIUS, TICK_RATE, VISIBLE_GEMS, WINNING_SCORE};
use arena::{Gem, GemId, Player, PlayerId, World};

/// How many gems lie on the floor. One that is collected reappears elsewhere.
const GEMS: GemId = 14;
/// A player's top speed, in metres a second.
const SPEED: f32 = 8.0;
/// The fraction of the gap to the wanted velocity that a player closes in each tick.
const GRIP: f32 = 0.12;
/// The velocity that a player gains in each tick of touching another, in metres a second.
const BOUNCE: f32 = 5.0;

pub fn new_world() -> World {
    let gems = (0..GEMS).map(|id| (id, Gem { position: random_place() }));
    World { gems: gems.collect(), ..World::default() }
}

pub fn new_player(name: String) -> Player {
    Player { name, position: random_place(), heading: Vec2::ZERO, velocity: Vec2::ZERO, score: 0 }
}

/// The gems that are nearest to a player.
pub fn visible_gems(world: &World, player: PlayerId) -> Vec<GemId> {
    let position = world.players[&player].position;
    let distance = |gem: &GemId| world.gems[gem].position.distance(position);
    let mut gems: Vec<GemId> = world.gems.keys().copied().collect();
    gems.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    gems.truncate(VISIBLE_GEMS);
    gems
}

/// Advances the world by one tick.
pub fn step(world: &mut World) {
    world.tick = world.tick.wrapping_add(1);
    let positions: Vec<Vec2> = world.players.values().map(|player| player.position).collect();
    for player in world.players.values_mut() {
        bounce(player, &positions);
        advance(player);
        world.gems.values_mut().for_each(|gem| collect(player, gem));
    }
    if let Some(winner) = world.players.values().find(|player| player.score >= WINNING_SCORE) {
        world.last_winner = Some(winner.name.clone());
        world.players.values_mut().for_each(|player| player.score = 0);
    }
}

fn bounce(player: &mut Player, others: &[Vec2]) {
    for other in others {
        let away = player.position - *other; // Zero for the player's own position.
        if away.length() < 2.0 * PLAYER_RADIUS {
            player.velocity += away.normalize_or_zero() * BOUNCE;
        }
    }
}

fn advance(player: &mut Player) {
    // A client could send (1, 1) in order to go faster.
    let wanted = player.heading.clamp_length_max(1.0) * SPEED;
    player.velocity = player.velocity.lerp(wanted, GRIP);
    let moved = player.position + player.velocity / TICK_RATE as f32;
    player.position = moved.clamp(Vec2::splat(PLAYER_RADIUS), FLOOR - PLAYER_RADIUS);
}

fn collect(player: &mut Player, gem: &mut Gem) {
    if gem.position.distance(player.position) < PLAYER_RADIUS {
        gem.position = random_place();
        player.score += 1;
    }
}

/// A place at least a metre from the walls.
fn random_place() -> Vec2 {
    1.0 + Vec2::new(fastrand::f32(), fastrand::f32()) * (FLOOR - 2.0)
}
