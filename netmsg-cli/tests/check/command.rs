//! The command: its report, its flags and its exit status.

use std::fs;
use std::process::Command;

use netmsg::schema::model::{SchemaFile, Sender};
use tempfile::TempDir;

/// A folder with the schemas `v1` and `new`, which has two more fields without a `default`.
struct Folder(TempDir);

impl Folder {
    fn new(sender: Option<Sender>) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let mut new = SchemaFile { format: 2, ..schema!({ a: u8, b: u8, c: u8 }) };
        new.sets.get_mut("Set").unwrap().sender = sender;
        folder.write("new", new.to_json());
        folder.write("v1", schema!({ a: u8 }).to_json());
        folder
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    fn command(&self, against: &str) -> Command {
        let mut netmsg = Command::new(env!("CARGO_BIN_EXE_netmsg"));
        netmsg.current_dir(&self.0).args(["check", "new", "--against"]).args(against.split(' '));
        netmsg
    }

    /// The exit status, and all that was printed.
    fn check(&self, against: &str) -> (i32, String) {
        let output = self.command(against).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        (output.status.code().unwrap(), printed)
    }
}

const B: &str = "Set: Msg(1).b: is appended without `default`";
const C: &str = "Set: Msg(1).c: is appended without `default`";

#[test]
fn it_reports_each_version_and_direction() {
    let folder = Folder::new(None);
    let report = format!(
        "new: compatible
v1: 2 breaks
  shipped writes, current reads:
    {B}
      instead: mark it `#[msg(default)]`
    {C}
      instead: mark it `#[msg(default)]`
  current writes, shipped reads: nothing breaks
"
    );
    assert_eq!(folder.check("new v1"), (1, report));
    assert!(folder.check("v1 --json").1.contains(r#""breaks":["shipped_to_current"]"#));
    assert_eq!(folder.check("v1 --shipped-reads Typo").0, 2);
    assert_eq!(folder.check("missing").0, 2);
}

#[test]
fn the_sender_of_a_set_or_a_flag_chooses_the_directions() {
    let remark = "(a break if shipped versions do write this set)";
    let safe = (0, format!("v1: compatible\n  safe: {B} {remark}\n  safe: {C} {remark}\n"));
    assert_eq!(Folder::new(None).check("v1 --shipped-reads Set"), safe);
    let (server, client) = (Folder::new(Some(Sender::Server)), Folder::new(Some(Sender::Client)));
    assert_eq!(server.check("v1"), safe);
    assert_eq!(client.check("v1").0, 1);
    assert_eq!(client.check("v1 --shipped-reads Set"), safe);
    assert_eq!(server.check("v1 --shipped-reads Set --shipped-writes Set").0, 1);
}

#[test]
fn allowed_breaks_pass_and_are_still_printed() {
    let folder = Folder::new(None);
    let allowed = (0, format!("v1: 2 allowed breaks\n  allowed: {B}\n  allowed: {C}\n"));
    let as_saved = format!("\u{feff}# Nobody has 1.0.\r\n\r\n    {B}\r\n      instead: x\r\n{C}");
    let files = [
        as_saved.clone().into_bytes(),
        as_saved.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        folder.check("v1 --json").1.into_bytes(),
    ];
    for file in files {
        folder.write("allowed", file);
        assert_eq!(folder.check("v1 --allow allowed"), allowed);
    }
    assert!(folder.check("v1 --allow allowed --json").1.contains(r#""allowed":true"#));

    folder.write("allowed", format!("{B}\nSet: Msg(1).c"));
    let (status, printed) = folder.check("v1 --allow allowed");
    assert!(status == 1 && printed.starts_with("v1: 1 break, and 1 allowed\n"), "{printed}");
    assert!(printed.ends_with("warning: allowed:2: this line matches no break\n"), "{printed}");

    folder.write("allowed", "\n{\"set\":");
    let (status, printed) = folder.check("v1 --allow allowed");
    assert!(status == 2 && printed.starts_with("error: allowed:2: not a line of"), "{printed}");
    assert_eq!(folder.check("v1 --allow missing").0, 2);
}

#[test]
fn a_closed_pipe_does_not_hide_a_break() {
    let (reader, closed_pipe) = std::io::pipe().unwrap();
    drop(reader);
    let folder = Folder::new(None);
    let status = folder.command(&["v1"; 200].join(" ")).stdout(closed_pipe).status().unwrap();
    assert_eq!(status.code(), Some(1));
}
