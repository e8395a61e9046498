//! One world, and the clients who play in it.

use std::collections::HashMap;

use glam::Vec2;
use netmsg::EncodeError;
use netmsg::net::ClientId;

use arena::{PlayerId, Refusal, World, WorldView};

use crate::{ArenaServer, rules};

/// The most players in one room.
const CAPACITY: usize = 16;

pub struct Room {
    world: World,
    members: HashMap<ClientId, PlayerId>,
    last_player: PlayerId,
}

impl Room {
    pub fn new() -> Self {
        Self { world: rules::new_world(), members: HashMap::new(), last_player: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn join(&mut self, client: ClientId, name: String) -> Result<PlayerId, Refusal> {
        if self.members.len() >= CAPACITY {
            return Err(Refusal::RoomFull);
        }
        let player = self.last_player.wrapping_add(1);
        self.last_player = player;
        self.world.players.insert(player, rules::new_player(name));
        self.members.insert(client, player);
        Ok(player)
    }

    pub fn leave(&mut self, client: ClientId) {
        if let Some(player) = self.members.remove(&client) {
            self.world.players.remove(&player);
        }
    }

    pub fn steer(&mut self, client: ClientId, heading: Vec2) {
        if let Some(&player) = self.members.get(&client) {
            self.world.players.entry(player).and_modify(|player| player.heading = heading);
        }
    }

    /// Advances the world, and sends each member its view of it.
    pub fn tick(&mut self, server: &mut ArenaServer) -> Result<(), EncodeError> {
        rules::step(&mut self.world);
        server.to_group(self.members.keys()).sync_views(&self.world, |client| WorldView {
            gems: rules::visible_gems(&self.world, self.members[&client]),
        })
    }
}
