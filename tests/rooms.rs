//! The game in examples/rooms: its schema, and bots of two versions against its server.

#[path = "../examples/rooms/protocol.rs"]
mod protocol;

use netmsg::schema::Schema;

#[test]
fn the_schema_is_current() {
    Schema::new(protocol::CLIENT_FRAMING)
        .with_set::<protocol::ClientMsg>()
        .with_framing(protocol::SERVER_FRAMING)
        .with_set::<protocol::ServerMsg>()
        .assert_current("examples/rooms/schema.json");
}
