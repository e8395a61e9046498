//! One world, and the clients who play in it.

use std::collections::HashMap;
use std::error::Error;

use glam::Vec2;
use netmsg::DeltaEncoder;
use netmsg::net::{ClientId, Server};

use arena::{ClientMsg, PlayerId, Refusal, ServerMsg, Snapshot, World};

use crate::rules;

/// The most players in one room.
const CAPACITY: usize = 16;

struct Member {
    player: PlayerId,
    /// The last state that this client was sent, from which its next delta starts.
    baseline: Option<u32>,
}

pub struct Room {
    world: World,
    encoder: DeltaEncoder<World>,
    members: HashMap<ClientId, Member>,
    last_player: PlayerId,
}

impl Room {
    pub fn new() -> Self {
        let (world, encoder) = (rules::new_world(), DeltaEncoder::new());
        Self { world, encoder, members: HashMap::new(), last_player: 0 }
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
        self.members.insert(client, Member { player, baseline: None });
        Ok(player)
    }

    pub fn leave(&mut self, client: ClientId) {
        if let Some(member) = self.members.remove(&client) {
            self.world.players.remove(&member.player);
        }
    }

    pub fn steer(&mut self, client: ClientId, heading: Vec2) {
        if let Some(member) = self.members.get(&client) {
            self.world.players.entry(member.player).and_modify(|player| player.heading = heading);
        }
    }

    /// Advances the world, and queues the changes for each member.
    pub fn tick(
        &mut self,
        server: &mut Server<ClientMsg, ServerMsg>,
    ) -> Result<(), Box<dyn Error>> {
        rules::step(&mut self.world);
        let mut latest = self.encoder.push(&self.world)?;
        for (&client, member) in &mut self.members {
            if server.is_behind(client) {
                continue; // Its next delta covers the ticks that were skipped.
            }
            server.to(client).send(&Snapshot { world: latest.delta_since(member.baseline) })?;
            member.baseline = Some(latest.sequence());
        }
        Ok(())
    }
}
