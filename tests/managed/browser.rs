//! A hidden tab in real Chromium.

use std::fs;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use support::node::Chromium;

use crate::by_hand::*;
use crate::players::{Scripts, csharp_package};
use crate::protocol::*;
use crate::serving::*;

const PAGE: &str = "<script>
var HEAPU8 = new Uint8Array(4096), LibraryManager = { library: {} }, mergeInto = Object.assign;
function autoAddDeps(library) { netmsgSockets = library.$netmsgSockets; }
</script><script src=plugin.js></script><script src=page.js></script>";

/// Playwright keeps every page visible, so Chromium is started directly. The last flag shortens the five
/// minutes after which a hidden tab's timers run only once a minute.
const FLAGS: &str = "--headless --no-sandbox --disable-gpu --no-first-run --disable-popup-blocking \
    --disable-background-networking --disable-component-update --disable-sync --disable-quic \
    --disable-features=MediaRouter,BackForwardCache --remote-debugging-port=0 \
    --enable-features=IntensiveWakeUpThrottling:grace_period_seconds/1";

struct Browser(Child);

impl Drop for Browser {
    /// Asked to end, it takes its other processes along.
    fn drop(&mut self) {
        let _ = Command::new("kill").arg(self.0.id().to_string()).status();
        let _ = self.0.wait();
    }
}

#[tokio::test]
#[cfg_attr(not(unix), ignore = "needs `kill`")]
async fn a_hidden_tab_stays_and_a_page_that_is_left_says_goodbye() {
    let Some((chromium, scripts)) = Chromium::find().zip(Scripts::new()) else { return };
    let (folder, package) = (scripts.folder.path(), csharp_package(&crate::protocol::schema()));
    scripts.node.bundle(&folder.join("hidden-tab.ts"), &folder.join("page.js"), &["--format=iife"]);
    fs::copy(package.path().join("Runtime/Netmsg/NetWebSocket.jslib"), folder.join("plugin.js"))
        .unwrap();
    fs::write(folder.join("index.html"), PAGE).unwrap();

    let mut server = builder(&config().with_max_send_queue(1 << 20)).bind().await.unwrap();
    let page = format!(
        "file://{}/index.html?url={}&greeting={:?}&ping={:?}&pong={:?}&goodbye={:?}",
        folder.display(),
        urls_of(server.local_addrs())[2],
        greeting(),
        ping(0),
        pong(0),
        goodbye(),
    );
    let mut command = Command::new(&chromium.path);
    command
        .args(FLAGS.split_whitespace())
        .arg("--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1");
    command.arg(format!("--user-data-dir={}/profile", folder.display())).arg(page.replace(' ', ""));
    let _browser = Browser(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    let mut events = [next(&mut server).await, next(&mut server).await, next(&mut server).await];
    events.sort();
    assert_eq!(events, ["connected", "connected", "item 0"]);

    assert_eq!(events_within(&mut server, seconds(18)).await, [""; 0]);
    // This is more than the queue holds, so both must acknowledge it while they are hidden.
    for number in 0..40 {
        server.broadcast(&item(number, 100_000)).unwrap();
        while server.clients().any(|id| server.queued(id) > Some(0)) {
            assert_eq!(events_within(&mut server, Duration::from_millis(10)).await, [""; 0]);
        }
    }
    assert!(server.clients().all(|id| server.client_stats(id).unwrap().round_trip.is_some()));
    server.to_all().send(&Latest { number: 0 }).unwrap();
    assert_eq!(
        [next(&mut server).await, next(&mut server).await],
        ["left: the client closed the connection"; 2]
    );
}
