//! The C# that is generated from an imported schema. Without Mono, only CI fails.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use netmsg::schema::model::ShapeDef;
use netmsg_cli::generate::csharp::{Options, generate};

use crate::{AWKWARD, COURSE, golden, import_files, in_tests, run};

/// Compiles `game` with the package of these XML files, and gives what it prints.
fn run_game(files: &[&str], game: &str) -> Option<String> {
    if Command::new("mcs").arg("--version").output().is_err() && env::var_os("CI").is_none() {
        eprintln!("skipped: mcs is not installed");
        return None;
    }
    let directory = tempfile::tempdir().unwrap();
    let package = generate(&import_files(files).schema, &Options::default()).unwrap();
    package.write_to(directory.path()).unwrap();
    fs::write(directory.path().join("Game.cs"), game).unwrap();
    let sources = package.files.keys().filter(|path| path.starts_with("Runtime/"));
    run(Command::new("mcs")
        .current_dir(&directory)
        .args(["-langversion:7.2", "-codepage:utf8", "-out:Game.exe", "Game.cs"])
        .args(sources.filter(|path| Path::new(path).extension().is_some_and(|end| end == "cs"))));
    Some(run(Command::new("mono").current_dir(&directory).arg("Game.exe")))
}

#[test]
fn old_call_sites_compile_and_write_the_golden_bytes() {
    let game = fs::read_to_string(in_tests("import/CallSites.cs")).unwrap();
    let Some(printed) = run_game(COURSE, &game) else { return };
    let vectors = golden::vectors();
    let expected = ["ship", "market_empty", "pulse", "leave_explicit_enum"].map(|name| {
        vectors.iter().find(|vector| vector["name"] == name).unwrap()["hex"].as_str().unwrap()
    });
    assert_eq!(Vec::from_iter(printed.replace('-', "").to_lowercase().lines()), expected);
}

#[test]
fn names_that_the_rust_had_to_change_are_kept() {
    let mut uses = String::new();
    // The runtime has the namespace `Netmsg` to itself.
    let types = import_files(AWKWARD).schema.types;
    for (name, def) in types.iter().filter(|(name, _)| !name.starts_with("Netmsg.")) {
        let members: Vec<_> = match &def.shape {
            ShapeDef::Struct(fields) => fields.iter().map(|field| &field.name).collect(),
            ShapeDef::Enum(def) => def.variants.iter().map(|variant| &variant.name).collect(),
        };
        uses += &format!("typeof({name}),");
        uses.extend(members.iter().map(|member| format!("nameof({name}.@{member}),")));
    }
    let print = format!("System.Console.Write(new object[] {{ {uses} }}.Length);");
    let game = format!("static class Program {{ static void Main() {{ {print} }} }}");
    let Some(printed) = run_game(AWKWARD, &game) else { return };
    assert_eq!(printed, uses.matches(',').count().to_string());
}
