//! A TCP proxy on loopback that a test can cut.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use socket2::SockRef;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;
use tokio::task::JoinSet;

pub struct Proxy {
    pub addrs: Vec<SocketAddr>,
    controls: Arc<Controls>,
    _tasks: JoinSet<()>,
}

#[derive(Default)]
struct Controls {
    cut: Notify,
    blackhole: Notify,
    is_down: AtomicBool,
    links: AtomicUsize,
}

impl Proxy {
    /// Listens in front of each address.
    pub async fn start(servers: &[SocketAddr]) -> Self {
        let (mut addrs, controls, mut tasks) =
            (Vec::new(), Arc::<Controls>::default(), JoinSet::new());
        for &server in servers {
            let (listener, controls) =
                (TcpListener::bind("127.0.0.1:0").await.unwrap(), controls.clone());
            addrs.push(listener.local_addr().unwrap());
            tasks.spawn(async move {
                let mut links = JoinSet::new();
                while let Ok((client, _)) = listener.accept().await {
                    links.spawn(relay(client, server, controls.clone()));
                }
            });
        }
        Self { addrs, controls, _tasks: tasks }
    }

    /// Resets every link, and drops what is on its way.
    pub fn cut(&self) {
        self.controls.cut.notify_waiters();
    }

    /// Every current link stays open, and carries nothing more.
    pub fn blackhole(&self) {
        self.controls.blackhole.notify_waiters();
    }

    /// While it is down, new links are closed at once.
    pub fn set_down(&self, is_down: bool) {
        self.controls.is_down.store(is_down, Relaxed);
    }

    /// How many links it has relayed.
    pub fn links(&self) -> usize {
        self.controls.links.load(Relaxed)
    }
}

async fn relay(mut client: TcpStream, server: SocketAddr, controls: Arc<Controls>) {
    let (cut, blackhole) = (controls.cut.notified(), controls.blackhole.notified());
    if controls.is_down.load(Relaxed) {
        return;
    }
    let Ok(mut server) = TcpStream::connect(server).await else { return };
    controls.links.fetch_add(1, Relaxed);
    [&client, &server].iter().for_each(|socket| socket.set_nodelay(true).unwrap());
    tokio::select! {
        biased;
        () = cut => {}
        () = blackhole => std::future::pending().await,
        copied = tokio::io::copy_bidirectional(&mut client, &mut server) => if copied.is_ok() {
            return;
        },
    }
    for socket in [&client, &server] {
        let _ = SockRef::from(socket).set_linger(Some(Duration::ZERO));
    }
}
