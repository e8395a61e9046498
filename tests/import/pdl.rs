//! The Rust that is imported from a `PDL.xml`, against that format's own frames.

use std::time::Duration;

use netmsg::net::{Config, Event, Server};
use netmsg::schema::Schema;
use netmsg_cli::codec::Codec;
use netmsg_cli::model::Protocol;
use support::hex;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::fleet::{
    CCastOff, CDock, ClientMsg, Crate, FRAMING, SFleet, SShipNamed, ServerMsg, Ship,
};
use crate::{AWKWARD_PDL, PDL, import_files, odd_pdl};

#[test]
fn the_source_exports_the_schema_that_was_imported() {
    let exported =
        Schema::new(FRAMING).with_client_set::<ClientMsg>().with_server_set::<ServerMsg>();
    assert_eq!(exported.to_json().unwrap(), import_files(PDL).schema.to_json());

    let exported = Schema::new(odd_pdl::FRAMING)
        .with_client_set::<odd_pdl::ClientMsg2>()
        .with_server_set::<odd_pdl::ServerMsg>();
    assert_eq!(exported.to_json().unwrap(), import_files(AWKWARD_PDL).schema.to_json());
}

/// Frames with id 3 and one string, as a project's own generated C# wrote them, and their text.
fn ship_names() -> Vec<(Vec<u8>, String)> {
    let vectors = support::foreign::vectors().into_iter();
    let names =
        vectors.filter(|vector| vector.name.starts_with("rookiss-pdl") && vector.frame[2] == 3);
    names.map(|vector| (vector.frame, vector.fields[0]["value"].as_str().unwrap().into())).collect()
}

fn fleet() -> SFleet {
    let cargo = vec![Crate { weight: -2, count: 0xfffe }];
    let ship = Ship { captain: "선장".into(), is_ours: true, masts: 3, heel: -1, crate_: cargo };
    SFleet { ship: vec![ship, Ship::default()], gold: 1 << 40, wind: -1.5, tide: 0.25 }
}

/// The frame of `fleet`, worked out from the format's layout.
const FLEET: &str = "3000 0400 0200 \
    0400 20c1a5c7 01 03 ff 0100 feff feff \
    0000 00 00 00 0000 \
    0000000000010000 0000c0bf 000000000000d03f";

fn bytes(hex: &str) -> Vec<u8> {
    hex::decode(hex.replace(' ', "")).unwrap()
}

#[test]
fn the_imported_schema_reads_a_frame_with_every_type() {
    let (protocol, frame) = (Protocol::new(&import_files(PDL).schema).unwrap(), bytes(FLEET));
    let message = protocol.type_named("S_Fleet").unwrap().id;
    let value = Codec::new(&protocol).unwrap().decode(message, &frame[4..]).unwrap();
    assert_eq!(value.encode(), frame[4..]);
}

#[tokio::test]
async fn a_server_of_the_imported_types_exchanges_frames_with_an_old_client() {
    let config = Config::new().with_framing(FRAMING).with_idle_timeout(Duration::MAX);
    let mut server =
        Server::<ClientMsg, ServerMsg>::bind_with("127.0.0.1:0", &config).await.unwrap();
    let (address, names) = (server.local_addr(), ship_names());
    assert_eq!(names.len(), 2);

    let game = async {
        let mut received = Vec::new();
        while let Some(event) = server.recv().await {
            let (client, message) = match event {
                Event::Connected(..) => continue,
                Event::Message(client, message) => (client, message),
                Event::Disconnected(..) => break,
                other => panic!("{other:?}"),
            };
            let reply: ServerMsg = match &message {
                ClientMsg::Dock(dock) => {
                    SShipNamed { ship_name: names[dock.berth as usize].1.clone() }.into()
                }
                ClientMsg::CastOff(_) => fleet().into(),
            };
            server.send(client, &reply).unwrap();
            received.push(message);
        }
        received
    };
    // The old client is a plain socket, so that no netmsg code is on its side.
    let old_client = async {
        let mut socket = TcpStream::connect(address).await.unwrap();
        socket
            .write_all(&bytes("0800 0100 00000000  0800 0100 01000000  0400 0200"))
            .await
            .unwrap();
        let expected = [&names[0].0[..], &names[1].0, &bytes(FLEET)].concat();
        let mut replies = vec![0; expected.len()];
        socket.read_exact(&mut replies).await.unwrap();
        assert_eq!(replies, expected);
    };
    let (received, ()) = tokio::join!(game, old_client);
    assert_eq!(received, [CDock { berth: 0 }.into(), CDock { berth: 1 }.into(), CCastOff.into()]);
}
