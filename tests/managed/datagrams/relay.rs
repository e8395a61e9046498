//! A UDP relay on loopback that loses packets.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use tokio::net::UdpSocket;
use tokio::task::JoinSet;

pub struct Relay {
    pub addr: SocketAddr,
    loss: Arc<Loss>,
    _task: JoinSet<()>,
}

struct Loss(Mutex<(f32, Rng)>);

impl Loss {
    fn spares_a_packet(&self) -> bool {
        let (share, rng) = &mut *self.0.lock().unwrap();
        rng.f32() >= *share
    }
}

impl Relay {
    pub async fn start(server: SocketAddr) -> Self {
        let front = UdpSocket::bind("127.0.0.1:0").await.unwrap();
        let (addr, loss) =
            (front.local_addr().unwrap(), Arc::new(Loss(Mutex::new((0.0, Rng::with_seed(1))))));
        let mut _task = JoinSet::new();
        _task.spawn(to_server(Arc::new(front), server, loss.clone()));
        Self { addr, loss, _task }
    }

    pub fn url(&self) -> String {
        format!("https://{}", self.addr)
    }

    /// The share of packets that is lost each way.
    pub fn set_loss(&self, share: f32) {
        self.loss.0.lock().unwrap().0 = share;
    }
}

async fn to_server(front: Arc<UdpSocket>, server: SocketAddr, loss: Arc<Loss>) {
    let (mut sockets, mut answers, mut packet) = (HashMap::new(), JoinSet::new(), [0; 2048]);
    while let Ok((len, client)) = front.recv_from(&mut packet).await {
        if let Entry::Vacant(entry) = sockets.entry(client) {
            let back = entry.insert(Arc::new(UdpSocket::bind("127.0.0.1:0").await.unwrap()));
            answers.spawn(to_client(back.clone(), front.clone(), client, loss.clone()));
        }
        if loss.spares_a_packet() {
            let _lost = sockets[&client].send_to(&packet[..len], server).await;
        }
    }
}

async fn to_client(
    back: Arc<UdpSocket>,
    front: Arc<UdpSocket>,
    client: SocketAddr,
    loss: Arc<Loss>,
) {
    let mut packet = [0; 2048];
    while let Ok(len) = back.recv(&mut packet).await {
        if loss.spares_a_packet() {
            let _lost = front.send_to(&packet[..len], client).await;
        }
    }
}
