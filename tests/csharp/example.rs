//! The project in examples/unity, and its protocol in a project that has its own base classes.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use netmsg::schema::model::SchemaFile;
use netmsg_cli::generate::csharp::{Options, generate};

use crate::{in_repository, package_of, program, test_package};
use support::mono::Mono;

const AS_UNITY: &str = "-define:UNITY_5_3_OR_NEWER";

#[test]
fn the_committed_schema_and_package_are_current() {
    unity::schema().assert_current(in_repository("examples/unity/protocol.json"));
    let schema = SchemaFile::from_json(&unity::schema().to_json().unwrap()).unwrap();
    let package = generate(&schema, &Options::default()).unwrap();
    let folder = in_repository("examples/unity/Game/Packages/com.netmsg.protocol");
    if std::env::var_os("NETMSG_UPDATE").is_some() {
        package.write_to(&folder).unwrap();
    }
    let changes: Vec<_> =
        package.compare(&folder).unwrap().iter().map(ToString::to_string).collect();
    assert!(changes.is_empty(), "run this test with NETMSG_UPDATE=1: {changes:?}");
}

#[test]
fn the_guide_shows_the_examples_script() {
    let [guide, script] = ["docs/unity.md", "examples/unity/Game/Assets/Hello.cs"]
        .map(|path| fs::read_to_string(in_repository(path)).unwrap());
    assert!(guide.contains(&script));
}

struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn the_script_talks_to_the_example_server_from_mono() {
    let Some(mono) = Mono::find() else { return };
    let game = in_repository("examples/unity/Game");
    let player =
        mono.compile(&[&game, &program("UnityEngine.cs"), &program("PlayHello.cs")], &[AS_UNITY]);

    let mut cargo =
        support::cargo::cargo_run(&["-p", "chat", "--bin", "server", "--", "127.0.0.1:0"]);
    let mut server = KillOnDrop(cargo.stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(server.0.stdout.take().unwrap()).lines();
    let greeting = lines.next().unwrap().unwrap();
    let port = greeting.strip_prefix("listening on 127.0.0.1:").unwrap();

    assert_eq!(player.run(&[port], ""), "Alice is level 3\n");
}

#[test]
fn glam_types_are_unitys_own_in_unity() {
    let Some(mono) = Mono::find() else { return };
    let package = test_package();
    let user = "class User { static void Main() {
        UnityEngine.Vector3 position = new Scalars().position;
        UnityEngine.Quaternion rotation = new Scalars().rotation;
        System.Console.Write(position.x + rotation.w);
    } }";
    fs::write(package.path().join("User.cs"), user).unwrap();
    let user = mono.compile(&[package.path(), &program("UnityEngine.cs")], &[AS_UNITY]);
    assert_eq!(user.run(&[], ""), "1");
}

#[test]
fn a_project_keeps_its_base_classes_and_hand_written_messages() {
    let Some(mono) = Mono::find() else { return };
    let options = Options { own_base_classes: true, ..Options::default() };
    let package = package_of(&unity::schema().to_json().unwrap(), &options);
    let project = mono.compile(&[package.path(), &program("OwnBases.cs")], &[]);
    assert_eq!(project.run(&[], ""), "old\nnew\n");
}
