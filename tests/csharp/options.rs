//! The flags that change names: those of fields, and those of a project's own base classes.

use std::fs;

use netmsg_cli::generate::FieldNames;
use netmsg_cli::generate::csharp::{BaseOptions, Options};
use support::encodings;
use support::mono::Mono;

use crate::{package_of, program};

#[test]
fn a_project_names_its_base_classes_and_keeps_its_own_three_argument_method() {
    let Some(mono) = Mono::find() else { return };
    let base = BaseOptions {
        data_class: Some("Game.BaseInfo".into()),
        message_class: Some("Game.Packet".into()),
        id_method: Some("GetId".into()),
        size_method: Some("Size".into()),
        write_method: Some("WriteBytes".into()),
        read_method: Some("ReadBytes".into()),
        ..BaseOptions::default()
    };
    let renamed = BaseOptions { sized_read_method: Some("ReadBody".into()), ..base.clone() };
    let omitted = BaseOptions { no_sized_read_method: true, ..base };
    for (base, flags) in [(renamed, &["-define:RENAMED"][..]), (omitted, &[])] {
        let options = Options { own_base_classes: true, base, ..Options::default() };
        let package = package_of(&encodings::schema().to_json().unwrap(), &options);
        let project = mono.compile(&[package.path(), &program("RenamedBases.cs")], flags);
        assert_eq!(project.run(&[], ""), "8 19 theirs hi\n");
    }
}

#[test]
fn fields_are_spelled_in_the_chosen_style() {
    let Some(mono) = Mono::find() else { return };
    for (field_names, [id, name]) in [
        (FieldNames::Camel, ["playerId", "data.name"]),
        (FieldNames::Pascal, ["PlayerId", "Data.Name"]),
    ] {
        let options = Options { field_names, ..Options::default() };
        let package = package_of(&unity::schema().to_json().unwrap(), &options);
        let user = format!(
            "class User {{ static void Main() {{
                var player = new PlayerMsg {{ {id} = 1 }};
                player.{name} = \"Al\";
                System.Console.Write(player.GetBytesNum());
            }} }}"
        );
        fs::write(package.path().join("User.cs"), user).unwrap();
        assert_eq!(mono.compile(&[package.path()], &[]).run(&[], ""), "26");
    }
}
