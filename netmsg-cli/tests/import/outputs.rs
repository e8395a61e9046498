//! Which files are written, and when.

use std::fs;

use crate::{COURSE, Project, imported, text};

fn project() -> Project {
    Project::with(&[("p.xml", COURSE.as_bytes()), ("old.json", b"old")])
}

#[test]
fn only_what_is_asked_for_is_written() {
    let ((schema, source), project) = (imported(COURSE), project());
    let checked = project.succeed(&["p.xml"]);
    assert_eq!(text(&checked.stdout), "messages: 4, data: 2, enums: 2\n");
    assert_eq!(project.listing(), ["old.json", "p.xml"]);

    project.succeed(&["p.xml", "--schema", "old.json", "--force"]);
    project.succeed(&["p.xml", "--rust", "new.rs"]);
    assert_eq!(project.listing(), ["new.rs", "old.json", "p.xml"]);
    assert_eq!((project.read("old.json"), project.read("new.rs")), (schema, source));
}

#[test]
fn an_output_that_was_edited_is_replaced_only_by_force() {
    let ((_, source), project) = (imported(COURSE), project());
    for unedited in [String::new(), format!("\u{feff}{}", source.replace('\n', "\r\n"))] {
        fs::write(project.path("p.rs"), unedited).unwrap();
        project.succeed(&["p.xml", "--rust", "p.rs"]);
        assert_eq!(project.read("p.rs"), source);
    }

    let edited = format!("{source}struct Mine;\n");
    fs::write(project.path("p.rs"), &edited).unwrap();
    let said = project.fail(&["p.xml", "--schema", "old.json", "--rust", "new/../p.rs"]);
    assert!(
        said.starts_with("error: what is in old.json and new/../p.rs now would be lost"),
        "{said}"
    );
    assert_eq!(project.read("p.rs"), edited);
    project.succeed(&["p.xml", "--rust", "p.rs", "--force"]);
    assert_eq!(project.read("p.rs"), source);
}

#[test]
fn missing_folders_are_created() {
    let (project, schema, source) = (project(), "out/schemas/p.json", "out/src/net/p.rs");
    project.succeed(&["p.xml", "--schema", schema, "--rust", source]);
    assert_eq!((project.read(schema), project.read(source)), imported(COURSE));
}

#[test]
fn the_first_output_is_kept_if_the_second_cannot_be_written() {
    let project = project();
    fs::create_dir(project.path("folder")).unwrap();
    fs::write(project.path("locked.rs"), "locked").unwrap();
    let mut permissions = fs::metadata(project.path("locked.rs")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(project.path("locked.rs"), permissions).unwrap();

    for (second, cause) in [
        ("p.xml/out.rs", ""),
        ("missing/deeper/../../locked.rs", "it is read-only"),
        (&"long".repeat(100), ""),
        ("new/", "it is not the name of a file"),
        ("folder", "it is a directory"),
        ("locked.rs", "it is read-only"),
        ("folder/../old.json", "it is also an input, or the other output"),
        ("./p.xml", "it is also an input, or the other output"),
    ] {
        let said = project.fail(&["p.xml", "--force", "--schema", "old.json", "--rust", second]);
        assert!(said.starts_with(&format!("error: cannot write {second}: {cause}")), "{said}");
        assert_eq!([project.read("old.json"), project.read("p.xml")], ["old", COURSE]);
    }
}

#[test]
fn a_namespace_may_have_the_name_of_the_file() {
    let project = project();
    for path in ["harbor.rs", "harbor/mod.rs"] {
        project.succeed(&["p.xml", "--rust", path]);
        let allowed = "#[allow(clippy::module_inception)]\npub mod harbor {";
        assert!(project.read(path).contains(allowed), "{path}");
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let (project, (reader, writer)) = (project(), std::io::pipe().unwrap());
    drop(reader);
    let output = project.command(&["p.xml", "--rust", "out.rs"]).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), text(&output.stderr)), (Some(0), ""));
    assert_eq!(project.read("out.rs"), imported(COURSE).1);
}

#[test]
fn the_help_has_an_example() {
    let help = project().succeed(&["--help"]).stdout;
    assert!(text(&help).contains("Example:\n  netmsg import "));
}

#[cfg(unix)]
#[test]
fn links_pipes_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let ((schema, source), project) = (imported(COURSE), project());
    let mode = |name| fs::metadata(project.path(name)).unwrap().permissions().mode() & 0o777;
    fs::set_permissions(project.path("old.json"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("old.json", project.path("link.json")).unwrap();
    let output =
        project.succeed(&["p.xml", "--force", "--schema", "link.json", "--rust", "/dev/fd/1"]);
    assert_eq!((project.read("old.json"), mode("old.json")), (schema, 0o640));
    assert_eq!(text(&output.stdout), source);

    project.succeed(&["p.xml", "--rust", "new.rs"]);
    assert_eq!(mode("new.rs"), mode("p.xml"));

    std::os::unix::fs::symlink("absent.rs", project.path("dangling.rs")).unwrap();
    let said = project.fail(&["p.xml", "--force", "--rust", "dangling.rs"]);
    assert!(said.contains("a link to a file that does not exist"), "{said}");
    assert!(project.path("dangling.rs").is_symlink());
}
