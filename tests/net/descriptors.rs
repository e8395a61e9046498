//! Uses up every file descriptor, so it has a process of its own.
#![cfg(target_os = "linux")]

use std::fs::File;
use std::net::TcpStream;
use std::process::Command;
use std::time::Duration;

use netmsg::net::{Event, Server};
use netmsg::prelude::*;
use tokio::time::timeout;

const LIMIT_IS_LOW: &str = "NETMSG_TEST_LIMIT_IS_LOW";

#[derive(NetMessage, Debug)]
#[msg(id = 1)]
struct Ping;

/// The clock moves only when the server has nothing left to do, so the first wait ends after it has tried to accept.
#[tokio::test(start_paused = true)]
async fn a_server_accepts_again_once_descriptors_are_free() {
    if std::env::var_os(LIMIT_IS_LOW).is_none() {
        let mut rerun = Command::new("sh");
        rerun.args(["-c", r#"ulimit -n 64 && exec "$0""#]).arg(std::env::current_exe().unwrap());
        let output = rerun.env(LIMIT_IS_LOW, "1").output().unwrap();
        return assert!(output.status.success(), "{output:?}");
    }
    let mut server = Server::<Ping, Ping>::bind("127.0.0.1:0").await.unwrap();
    let _client = TcpStream::connect(server.local_addr()).unwrap();
    let hoard: Vec<_> = std::iter::from_fn(|| File::open("/dev/null").ok()).collect();
    assert!(timeout(Duration::from_millis(300), server.recv()).await.is_err());
    drop(hoard);
    let event = timeout(Duration::from_secs(60), server.recv()).await;
    assert!(matches!(event, Ok(Some(Event::Connected(..)))), "{event:?}");
}
