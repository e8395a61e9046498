//! What a version asks of a schema, and what its fingerprint covers.

use netmsg::net::{Config, Listener};
use netmsg::prelude::*;
use netmsg::schema::Schema;
use netmsg::schema::model::SchemaFile;
use netmsg::{HeaderField::*, HeaderInt::*, LenCovers, UnknownFrame};
use support::hex;
use support::in_repository;

use crate::protocol::*;
use crate::serving::*;

fn fingerprint(schema: Schema) -> String {
    hex::encode(
        SchemaFile::from_json(&schema.to_json().unwrap()).unwrap().version.unwrap().fingerprint,
    )
}

/// The fingerprint of a protocol whose one message is `M`, among these items.
macro_rules! fingerprint_of {
    ($($item:item)*) => {{
        $($item)*
        #[derive(MessageSet)]
        enum Up { M(M) }
        #[derive(MessageSet)]
        enum Down { M(M) }
        fingerprint(Schema::new(Framing::ID_LEN).with_client_set::<Up>().with_server_set::<Down>().with_version("1"))
    }};
}

/// Shipped clients hold the fingerprint in that file, so it must never change.
#[test]
fn the_committed_schema_is_current() {
    schema().assert_current(in_repository("tests/managed/schema.json"));
    assert!(schema().to_json().unwrap().contains("\"format\": 3"));
    assert!(raw_schema(Framing::ID_LEN).to_json().unwrap().contains("\"format\": 2"));
}

#[test]
fn the_fingerprint_leaves_out_docs_constants_and_the_names_of_types() {
    let other_version = raw_schema(Framing::ID_LEN).with_const("RATE", 30).with_version("1.1");
    assert_eq!(fingerprint(schema()), fingerprint(other_version));
    let plain = fingerprint_of! {
        #[derive(NetData)] struct A { x: u8 }
        #[derive(NetData)] enum Tree { Leaf(A), Node(Vec<Tree>) }
        #[derive(NetMessage)] #[msg(id = 1, no_registry)] struct M { a: A, tree: Tree }
    };
    let renamed = fingerprint_of! {
        /// Docs.
        #[derive(NetData)] struct Z { /** More. */ x: u8 }
        #[derive(NetData)] struct Twin { x: u8 }
        #[derive(NetData)] enum Bush { /** More. */ Leaf(Twin), Node(Vec<Bush>) }
        #[derive(NetMessage)] #[msg(id = 1, no_registry)] struct M { a: Z, tree: Bush }
    };
    assert_eq!(plain, renamed);
}

#[test]
fn the_fingerprint_covers_the_bytes_and_their_meaning() {
    macro_rules! message {
        ($($id:literal $fields:tt)*) => {[$(fingerprint_of! {
            #[derive(NetData)] #[allow(dead_code)] enum Ab { A, B }
            #[derive(NetData)] #[allow(dead_code)] enum Ba { B, A }
            #[derive(NetMessage)] #[msg(id = $id, no_registry)] struct M $fields
        }),*]};
    }
    let mut all = Vec::from(message! {
        1 { x: u16, y: u16 }
        2 { x: u16, y: u16 }
        1 { y: u16, x: u16 }
        1 { x: u16, z: u16 }
        1 { x: u16, y: i16 }
        1 { x: u16, #[msg(varint)] y: u16 }
        1 { x: u16, #[msg(default)] y: u16 }
        1 { x: Vec<Ab> }
        1 { x: Vec<Ba> }
        1 { #[msg(max = 9)] x: Vec<Ab> }
    });
    all.extend(
        [schema(), next_schema(), raw_schema(Framing::LEN_ID).with_version("1.0")].map(fingerprint),
    );
    let distinct: std::collections::BTreeSet<_> = all.iter().collect();
    assert_eq!(distinct.len(), all.len(), "{all:?}");
}

#[test]
fn a_schema_that_cannot_be_managed_is_refused() {
    #[derive(NetMessage)]
    #[msg(id = 255, no_registry)]
    struct Last;
    #[derive(MessageSet)]
    enum WithLast {
        Last(Last),
    }
    let short = Framing::new(&[Len(U8), Id(U8)], LenCovers::Body);
    let only_server = || Schema::new(short).with_server_set::<ServerMsg>();
    for (schema, version, cause) in [
        (only_server(), "1", "needs one client set"),
        (only_server().with_client_set::<WithLast>(), "1", "`Last` has id 255, which is reserved"),
        (raw_schema(short).with_server_set::<WithLast>(), "1", "needs one server set"),
        (raw_schema(short.with_max_body(32)), "1", "at least 33"),
        (Schema::new(Framing::LEN).with_client_set::<WithLast>(), "1", "needs an id"),
        (raw_schema(short), "", "1 to 64 bytes"),
        (raw_schema(short), "a\nb", "no control character"),
    ] {
        let error = Config::new().with_schema(&schema.with_version(version)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[tokio::test]
async fn each_side_takes_its_framings_from_the_schema() {
    let short = Framing::new(&[Len(U8), Id(U8)], LenCovers::Frame).with_max_body(33);
    let schema = || {
        let client = Schema::new(short).with_client_set::<ClientMsg>();
        client.with_framing(Framing::LEN_GROUP_ID).with_server_set::<ServerMsg>()
    };
    for schema in [schema(), schema().with_version("1")] {
        let config = Config::new().with_schema(&schema).unwrap();
        let mut server = Game::bind_with("127.0.0.1:0", &config).await.unwrap();
        let mut client = Client::connect_with(server.local_addr(), &config).await.unwrap();
        assert!(client.queue(&item(1, 100)).is_err());
        client.send(&item(1, 0)).await.unwrap();
        let id = arrival(&mut server).await;
        assert_eq!(next(&mut server).await, "item 1");
        server.send(id, &item(2, 1_000)).unwrap();
        server.flush();
        assert_eq!(client.recv().await.unwrap(), Some(item(2, 1_000)));
    }
}

#[tokio::test]
async fn nothing_is_sent_under_the_reserved_id() {
    let forged = UnknownFrame::new(0, i32::MAX, [6, 0, 0]);
    let mut server =
        netmsg::net::Server::<Login, UnknownFrame>::bind_with("127.0.0.1:0", &config())
            .await
            .unwrap();
    let addr = server.local_addr();
    let mut client = netmsg::net::Connection::<Login, UnknownFrame>::connect_with(addr, &config())
        .await
        .unwrap();
    let Some(netmsg::net::Event::Connected(id, _)) = server.recv().await else { panic!() };
    let errors = [
        server.send(id, &forged),
        server.broadcast(&forged),
        server.to(id).send_latest(&forged),
        server.to(id).disconnect_with(&forged),
        server.handle().send(id, &forged),
    ];
    assert!(errors.iter().all(|sent| sent.as_ref().unwrap_err().to_string().contains("reserved")));
    assert!(client.queue(&forged).unwrap_err().to_string().contains("reserved"));
    assert!(Game::bind_with("127.0.0.1:0", &config().with_heartbeat(forged)).await.is_err());
}

#[tokio::test]
async fn a_listener_refuses_a_managed_protocol() {
    let error =
        Listener::<ClientMsg, ServerMsg>::bind_with("127.0.0.1:0", &config()).await.unwrap_err();
    assert!(error.to_string().contains("only a `Server`"));
}
