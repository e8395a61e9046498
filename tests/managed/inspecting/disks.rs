//! A full or slow disk never holds up the game.

#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::process::Command;

use netmsg_cli::outcome::Outcome;
use support::tools::succeed;

use super::{decode, errors};
use crate::protocol::*;
use crate::serving::*;

async fn echo(server: &mut Game, client: &mut Client, numbers: std::ops::Range<u32>, len: usize) {
    for number in numbers {
        server.broadcast(&item(number, len)).unwrap();
        server.flush();
        assert_eq!(soon(client.recv()).await.unwrap(), Some(item(number, len)));
    }
}

async fn start(path: impl AsRef<std::path::Path>) -> (Game, Client) {
    let mut server = builder(&config().with_recording(path).unwrap()).bind().await.unwrap();
    let client = Client::open(&urls_of(server.local_addrs())[0], &config()).await.unwrap();
    arrival(&mut server).await;
    (server, client)
}

#[tokio::test]
async fn a_full_disk_costs_only_the_recording() {
    let (mut server, mut client) = start("/dev/full").await;
    echo(&mut server, &mut client, 0..100, 10_000).await;
    drop(client);
    soon(server.shutdown()).await;
}

#[tokio::test]
async fn a_disk_that_stalls_leaves_a_gap_which_the_file_notes() {
    let folder = tempfile::tempdir().unwrap();
    let [pipe, copy] = ["pipe", "copy"].map(|name| folder.path().join(name));
    succeed(Command::new("mkfifo").arg(&pipe));
    let opening = std::thread::spawn({
        let pipe = pipe.clone();
        || File::open(pipe).unwrap()
    });
    let (mut server, mut client) = start(&pipe).await;
    echo(&mut server, &mut client, 0..50, 900_000).await;

    let (mut pipe, mut file) = (opening.join().unwrap(), File::create(&copy).unwrap());
    let copying = tokio::task::spawn_blocking(move || std::io::copy(&mut pipe, &mut file).unwrap());
    soon(async {
        while fs::metadata(&copy).unwrap().len() < 16 << 20 {
            tokio::time::sleep(std::time::Duration::from_millis(10)).await;
        }
    })
    .await;
    echo(&mut server, &mut client, 50..53, 10).await;
    drop(client);
    soon(server.shutdown()).await;
    soon(copying).await.unwrap();

    let (outcome, lines) = decode(&copy, &[schema()], &[]);
    let numbers = Vec::from_iter(lines.iter().filter_map(|line| line["fields"]["number"].as_u64()));
    assert!(
        numbers.starts_with(&[0, 1, 2]) && numbers.ends_with(&[50, 51, 52]) && numbers.len() < 53,
        "{numbers:?}"
    );
    assert_eq!(outcome, Outcome::Finding);
    assert!(
        errors(&lines).last().unwrap().contains("the disk is full or slow"),
        "{:?}",
        errors(&lines)
    );
}
