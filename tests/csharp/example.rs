//! The project in examples/unity, and its protocol in a project that has its own base classes.

use std::fs;
use std::path::Path;

use netmsg::net::{Config, Server};
use netmsg::{prelude::*, schema::Schema};
use netmsg_cli::generate::csharp::Options;
use tempfile::TempDir;

use crate::{in_repository, package_of, program, test_package};
use support::mono::{Mono, files};

const AS_UNITY: &str = "-define:UNITY_5_3_OR_NEWER";

#[test]
fn the_committed_schema_and_package_are_current() {
    unity::schema().assert_current(in_repository("examples/unity/protocol.json"));
    let package = example_package();
    let committed = in_repository("examples/unity/Game/Packages/com.netmsg.protocol");
    let [fresh, committed] = [package.path(), &committed].map(|root| root.join("Runtime/Protocol"));
    if std::env::var_os("NETMSG_UPDATE").is_some() {
        files(&[&committed], "cs").iter().for_each(|file| fs::remove_file(file).unwrap());
        for file in files(&[&fresh], "cs") {
            fs::copy(&file, committed.join(file.file_name().unwrap())).unwrap();
        }
    }
    let texts = |folder: &Path| -> Vec<_> {
        files(&[folder], "cs").iter().map(|file| fs::read_to_string(file).unwrap()).collect()
    };
    assert_eq!(texts(&committed), texts(&fresh), "run this test with NETMSG_UPDATE=1");
}

fn example_package() -> TempDir {
    package_of(&unity::schema().to_json().unwrap(), &Options::default())
}

#[test]
fn the_guide_shows_the_examples_script() {
    let [guide, script] = ["docs/unity.md", "examples/unity/Game/Assets/Hello.cs"]
        .map(|path| fs::read_to_string(in_repository(path)).unwrap());
    assert!(guide.contains(&script));
}

#[test]
fn the_script_talks_to_the_example_server_from_mono() {
    let Some(mono) = Mono::find() else { return };
    let (package, script) = (example_package(), in_repository("examples/unity/Game/Assets"));
    let stand_ins = [program("UnityEngine.cs"), program("PlayHello.cs")];
    let player =
        mono.compile(&[package.path(), &script, &stand_ins[0], &stand_ins[1]], &[AS_UNITY]);

    let config = Config::new().with_schema(&unity::schema()).unwrap();
    let server = Server::builder(&config).tcp("127.0.0.1:0").bind_on_thread().unwrap();
    let url = format!("tcp://{}", server.local_addr());
    let runtime = tokio::runtime::Runtime::new().unwrap();
    runtime.spawn(unity::relay(server));

    assert_eq!(player.run(&[&url], ""), "Alice is level 3\n");
}

#[test]
fn glam_types_are_unitys_own_in_unity() {
    let Some(mono) = Mono::find() else { return };
    let package = test_package();
    let user = "using Netmsg; class User { static void Main() {
        UnityEngine.Vector3 position = new Scalars().position;
        UnityEngine.Quaternion rotation = new Scalars().rotation;
        UnityEngine.Vector3Int cell = new BigEndian().cell;
        var keys = new EncodedKeys { chunks = { [new UnityEngine.Vector2Int(1, 2)] = 4 } }.Copy();
        System.Console.Write(position.x + rotation.w + cell.z + keys.chunks[new UnityEngine.Vector2Int(1, 2)]);
    } }";
    fs::write(package.path().join("User.cs"), user).unwrap();
    let user = mono.compile(&[package.path(), &program("UnityEngine.cs")], &[AS_UNITY]);
    assert_eq!(user.run(&[], ""), "5");
}

#[test]
fn a_project_keeps_its_base_classes_and_hand_written_messages() {
    let Some(mono) = Mono::find() else { return };
    let options = Options { own_base_classes: true, ..Options::default() };
    let package = package_of(&unity::schema().to_json().unwrap(), &options);
    let project = mono.compile(&[package.path(), &program("OwnBases.cs")], &[]);
    assert_eq!(project.run(&[], ""), "old\nnew\n");
}

#[test]
fn reading_knows_the_header_of_each_set_that_holds_a_message() {
    #[derive(NetMessage)]
    #[msg(id = 3, no_registry)]
    struct Login(u8, #[msg(default = 7)] u8);
    #[derive(MessageSet)]
    enum First {
        Login(Login),
    }
    #[derive(MessageSet)]
    enum Second {
        Login(Login),
    }
    #[derive(MessageSet)]
    enum Third {
        Login(Login),
    }

    let Some(mono) = Mono::find() else { return };
    let schema = Schema::new(Framing::ID_LEN).with_set::<First>();
    let schema = schema
        .with_framing(Framing::LEN_ID)
        .with_set::<Second>()
        .with_framing(Framing::LEN)
        .with_set::<Third>();
    let package = package_of(&schema.to_json().unwrap(), &Options::default());
    let user = "class User { static void Main() {
        foreach (byte[] header in new[] { new byte[] { 3, 0, 0, 0, 1, 0, 0, 0 }, new byte[] { 5, 0, 0, 0, 3, 0, 0, 0 }, new byte[] { 1, 0, 0, 0 } })
        {
            var buffer = new byte[64];
            var login = new Login { Item2 = 1 };
            header.CopyTo(buffer, 0);
            System.Console.Write(login.Reading(buffer, header.Length) + \":\" + login.Item2 + \" \");
        }
    } }";
    fs::write(package.path().join("User.cs"), user).unwrap();
    assert_eq!(mono.compile(&[package.path()], &[]).run(&[], ""), "1:7 1:7 1:7 ");
}
