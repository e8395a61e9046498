//! The C# snippets of the client's guides, compiled as one script and played against two servers.

use std::fs;

use netmsg::net::{Config, Event};
use support::in_repository;
use support::mono::{Mono, check_class};

use crate::protocol::{ClientMsg, Kicked, LoadLevel, LoginReply, MoveTo, ServerMsg};
use crate::servers::{ANY_PORT, GameServer, spawn};
use crate::{package, program};

fn script_of_snippets() -> String {
    let mut script = "using System; using System.Collections.Concurrent; using System.IO; using Netmsg; using UnityEngine;
        using UnityEngine.SceneManagement;
        partial class Session : MonoBehaviour {\n"
        .to_owned();
    for page in
        ["docs/unity-client.md", "docs/secure.md", "docs/unity-transports.md", "docs/discovery.md"]
    {
        let text = fs::read_to_string(in_repository(page)).unwrap();
        script.extend(text.split("```").filter_map(|block| block.strip_prefix("csharp")));
    }
    script + "}"
}

/// Starts a server that answers a login and then sends `next`, and returns its URL.
fn start(name: &'static str, next: Vec<ServerMsg>) -> String {
    let mut server = GameServer::bind_on_thread(ANY_PORT, &Config::new()).unwrap();
    let url = format!("tcp://{}", server.local_addr());
    spawn(async move {
        while let Some(event) = server.recv().await {
            let Event::Message(client, ClientMsg::Login(login)) = event else { continue };
            let name = format!("{} on the {name} server", login.token);
            server.send(client, &LoginReply { request: login.request, name }.into()).unwrap();
            server.stop_accepting();
            for message in &next {
                server.send(client, message).unwrap();
            }
            server.disconnect(client);
        }
    });
    url
}

#[test]
fn the_guide_logs_in_moves_to_a_new_server_over_its_own_transport_loads_a_scene_and_is_kicked() {
    let Some(mono) = Mono::find() else { return };
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Session.cs"), script_of_snippets()).unwrap();
    let unity = in_repository("tests/csharp/programs/UnityEngine.cs");
    let sources = [package(), folder.path(), &check_class(), &unity, &program("Guide")];
    // 649: Unity's inspector assigns public fields.
    let game = mono.compile(&sources, &["-define:UNITY_5_3_OR_NEWER", "-nowarn:649"]);

    let load = LoadLevel { scene: "Harbor".into() };
    let new = start("new", vec![load.into(), Kicked { reason: "too fast".into() }.into()]);
    let old = start("old", vec![MoveTo { url: new.replace("tcp", "mini") }.into()]);
    let expected = "Welcome, Alice on the old server\n\
        Welcome, Alice on the new server\n\
        loaded Harbor in state Connected\n\
        Kicked: too fast\n";
    assert_eq!(game.run(&[&old], ""), expected);
}
