//! Every subcommand's exit status when nobody reads its output, as after `| head`.

use std::process::{Command, Stdio};
use std::{fs, io};

use support::game;
use tempfile::TempDir;

/// More than a pipe and the command's own buffer hold.
const MANY: i32 = 20_000;

fn project() -> TempDir {
    let folder = TempDir::new().unwrap();
    let good = game::players(0..MANY);
    let files = [
        ("schema.json", game::schema().into_bytes()),
        ("changed.json", game::schema().replace("\"u8\"", "\"u64\"").into_bytes()),
        ("bad_last.bin", [&good[..], &[9; 8]].concat()),
        ("bad_ids.bin", (0..MANY).flat_map(|id| [id, 0]).flat_map(i32::to_le_bytes).collect()),
        ("good.bin", good),
        ("game.xml", b"<messages><message id='1' name='A' namespace='Game'/></messages>".into()),
    ];
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}

/// The command with standard output and standard error on a pipe that is closed already.
fn command(folder: &TempDir, args: &str) -> Command {
    let (_, writer) = io::pipe().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_netmsg"));
    command.current_dir(folder).args(args.split(' '));
    command.stdout(writer.try_clone().unwrap()).stderr(writer);
    command
}

#[test]
fn a_closed_pipe_does_not_change_the_exit_status() {
    let folder = project();
    let cases = [
        ("gen csharp schema.json --out package --check", 1),
        ("gen csharp schema.json --out package", 0),
        ("gen csharp schema.json --out package --check", 0),
        ("check changed.json --against schema.json", 1),
        ("check schema.json --against schema.json", 0),
        ("verify schema.json bad_ids.bin", 1),
        ("verify schema.json bad_ids.bin --json", 1),
        ("verify schema.json good.bin", 0),
        ("verify schema.json absent.bin", 2),
        ("decode schema.json bad_ids.bin", 1),
        ("decode schema.json bad_last.bin --json", 1),
        ("decode schema.json good.bin --bytes", 0),
        ("import game.xml --schema imported.json", 0),
        ("advertise --handshake 1 --uri kcp://a:1/ --bind 127.0.0.1 --port 0 --for 0.01", 0),
    ];
    for (args, status) in cases {
        assert_eq!(command(&folder, args).status().unwrap().code(), Some(status), "{args}");
    }
    assert!(folder.path().join("imported.json").exists());
}

#[test]
fn decode_stops_reading_live_input_when_the_pipe_closes() {
    let folder = project();
    for (frame, status) in [(game::player(1, "Ann"), 0), (vec![0; 8], 1)] {
        let mut decode = command(&folder, "decode schema.json -");
        let mut child = decode.stdin(Stdio::piped()).spawn().unwrap();
        // Kept open, so that only the closed pipe can end the command.
        let mut input = child.stdin.take().unwrap();
        io::Write::write_all(&mut input, &frame).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(status));
    }
}
