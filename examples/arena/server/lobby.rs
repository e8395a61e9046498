//! Logs clients in, and keeps track of who is in which room.

use std::collections::HashMap;

use netmsg::net::ClientId;

use arena::{Login, PlayerId, Refusal};

use crate::room::Room;

#[derive(Default)]
pub struct Lobby {
    pub rooms: HashMap<String, Room>,
    room_names: HashMap<ClientId, String>,
}

impl Lobby {
    /// Puts the client in the room that it asks for. It leaves any room that it was in.
    pub fn log_in(&mut self, client: ClientId, login: Login) -> Result<PlayerId, Refusal> {
        self.log_out(client);
        // Other players' terminals print the name, and would obey control characters.
        if login.name.trim().is_empty() || login.name.contains(char::is_control) {
            return Err(Refusal::BadName);
        }
        let room = self.rooms.entry(login.room.clone()).or_insert_with(Room::new);
        let player = room.join(client, login.name)?;
        self.room_names.insert(client, login.room);
        Ok(player)
    }

    /// Takes the client out of its room, and removes the room if that leaves it empty.
    pub fn log_out(&mut self, client: ClientId) {
        let Some(name) = self.room_names.remove(&client) else { return };
        let Some(room) = self.rooms.get_mut(&name) else { return };
        room.leave(client);
        if room.is_empty() {
            self.rooms.remove(&name);
        }
    }

    pub fn room_of(&mut self, client: ClientId) -> Option<&mut Room> {
        self.rooms.get_mut(self.room_names.get(&client)?)
    }
}
