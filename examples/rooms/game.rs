//! The rules: who is in which room, and who is told what.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use netmsg::net::{ClientId, Server};

use rooms::*;

const ROOMS: [&str; 2] = ["arena", "garden"];
const SLOTS_PER_ROOM: usize = 4;

pub type Net = Server<ClientMsg, ServerMsg>;

struct Player {
    member: Member,
    room: Option<String>,
}

pub struct Game {
    players: HashMap<ClientId, Player>,
    rooms: BTreeMap<String, BTreeSet<ClientId>>,
}

impl Game {
    pub fn new() -> Self {
        let rooms = ROOMS.map(|name| (name.to_owned(), BTreeSet::new())).into();
        Self { players: HashMap::new(), rooms }
    }

    pub fn handle(&mut self, net: &mut Net, client: ClientId, message: ClientMsg) {
        if let Err(reason) = self.play(net, client, message) {
            send(net, &[client], Refused { reason });
        }
    }

    /// Forgets a client, however its connection ended.
    pub fn remove(&mut self, net: &mut Net, client: ClientId) {
        let _ = self.leave(net, client); // it may be in no room
        self.players.remove(&client);
    }

    fn play(&mut self, net: &mut Net, client: ClientId, message: ClientMsg) -> Result<(), Refusal> {
        match message {
            ClientMsg::Hello(hello) => {
                self.admit(client, hello)?;
                send(net, &[client], self.room_list());
            }
            ClientMsg::ListRooms(_) => send(net, &[client], self.room_list()),
            ClientMsg::Join(Join { room }) => self.join(net, client, &room)?,
            ClientMsg::Leave(_) => {
                self.leave(net, client)?;
                send(net, &[client], Left);
            }
            ClientMsg::Say(Say { text }) => {
                let (member, room) = self.member_and_room(client)?;
                let speaker = member.nickname.clone();
                send(net, &self.rooms[&room], Said { text, speaker });
            }
            ClientMsg::SetPose(SetPose { pose }) => {
                let (member, room) = self.member_and_room(client)?;
                member.pose = pose;
                self.send_state(net, &room);
            }
            ClientMsg::Quit(_) => net.disconnect(client),
        }
        Ok(())
    }

    fn admit(&mut self, client: ClientId, hello: Hello) -> Result<(), Refusal> {
        if self.players.contains_key(&client) {
            return Err(Refusal::SecondHello);
        }
        let member = Member { pose: Pose::Standing, title: hello.title, nickname: hello.nickname };
        self.players.insert(client, Player { member, room: None });
        Ok(())
    }

    fn join(&mut self, net: &mut Net, client: ClientId, room: &str) -> Result<(), Refusal> {
        let player = self.players.get_mut(&client).ok_or(Refusal::NoHello)?;
        let clients = self.rooms.get_mut(room).ok_or(Refusal::NoSuchRoom)?;
        if player.room.is_some() {
            return Err(Refusal::InRoom);
        }
        if clients.len() == SLOTS_PER_ROOM {
            return Err(Refusal::RoomFull);
        }
        send(net, &*clients, Entered { name: player.member.nickname.clone() });
        clients.insert(client);
        player.room = Some(room.to_owned());
        self.send_state(net, room);
        Ok(())
    }

    fn leave(&mut self, net: &mut Net, client: ClientId) -> Result<(), Refusal> {
        let player = self.players.get_mut(&client).ok_or(Refusal::NoHello)?;
        let room = player.room.take().ok_or(Refusal::NotInRoom)?;
        self.rooms.get_mut(&room).expect("rooms are never removed").remove(&client);
        self.send_state(net, &room);
        Ok(())
    }

    /// Returns the client's player and its room's name, if it is in a room.
    fn member_and_room(&mut self, client: ClientId) -> Result<(&mut Member, String), Refusal> {
        let player = self.players.get_mut(&client).ok_or(Refusal::NoHello)?;
        Ok((&mut player.member, player.room.clone().ok_or(Refusal::NotInRoom)?))
    }

    fn room_list(&self) -> RoomList {
        let rooms = self.rooms.iter();
        let rooms = rooms
            .map(|(name, clients)| RoomInfo { name: name.clone(), players: clients.len() as u8 });
        RoomList { rooms: rooms.collect() }
    }

    fn send_state(&self, net: &mut Net, room: &str) {
        let clients = &self.rooms[room];
        let members = clients.iter().map(|client| self.players[client].member.clone()).collect();
        send(net, clients, RoomState { room: room.to_owned(), members });
    }
}

fn send<'a>(
    net: &mut Net,
    clients: impl IntoIterator<Item = &'a ClientId>,
    message: impl Into<ServerMsg>,
) {
    // Only a message over a limit fails to encode. `max` bounds all that is relayed, and
    // `SLOTS_PER_ROOM` the lists, so no client can cause that.
    net.to_group(clients)
        .send::<ServerMsg>(&message.into())
        .expect("messages are within their limits");
}
