//! WebSocket against Chromium and the package `ws`, directly and behind nginx and HAProxy.

use std::fs;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use netmsg::net::{Config, Event, Transport};
use support::in_repository;
use support::node::Chromium;
use support::tools::{or_skip, succeed};

use crate::support::*;

/// The proxies connect from this address. Everybody else comes from 127.0.0.1.
const PROXY: Ipv4Addr = Ipv4Addr::new(127, 0, 0, 2);

const NGINX: &str = "daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off;
    server {
        listen FRONT;
        location / {
            proxy_pass http://BACK;
            proxy_bind 127.0.0.2;
            proxy_http_version 1.1;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection upgrade;
            proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
        }
    }
}
";

/// It sends nobody to a server that has failed one health check.
const HAPROXY: &str = "listen game
    mode http
    bind FRONT
    timeout connect 60s
    timeout client 60s
    timeout server 60s
    option forwardfor
    option httpchk
    server game BACK source 127.0.0.2 check inter 10s fall 1
";

struct Proxy {
    process: Child,
    addr: SocketAddr,
}

impl Proxy {
    /// `command` ends with the flag that takes a configuration file.
    fn start(
        mut command: Command,
        config: &str,
        folder: &Path,
        server: SocketAddr,
    ) -> Option<Self> {
        let addr = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let (name, start) = (command.get_program().to_str().unwrap().to_owned(), Instant::now());
        let config =
            config.replace("FRONT", &addr.to_string()).replace("BACK", &server.to_string());
        fs::write(folder.join(&name), config).unwrap();
        let proxy =
            Self { process: or_skip(command.arg(folder.join(&name)).spawn().ok(), &name)?, addr };
        while TcpStream::connect(addr).is_err() {
            assert!(start.elapsed() < PATIENCE, "{name} did not start");
            sleep(Duration::from_millis(20));
        }
        Some(proxy)
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

#[test]
fn each_client_gets_its_echoes_its_own_address_and_the_code_of_a_kick() {
    let Some(chromium) = Chromium::find() else { return };
    let builder = builder(Config::new()).trust_proxy_if(|ip| ip == PROXY);
    let (mut server, folder) = (builder.bind_on_thread().unwrap(), chromium.node.folder());
    let (back, folder) = (addr_of(&server, Transport::WebSocket), folder.path());
    let (mut nginx, mut haproxy) = (Command::new("nginx"), Command::new("haproxy"));
    nginx.args(["-e", "stderr", "-p"]).arg(folder).arg("-c");
    haproxy.args(["-db", "-f"]);
    let Some(nginx) = Proxy::start(nginx, NGINX, folder, back) else { return };
    let Some(haproxy) = Proxy::start(haproxy, HAPROXY, folder, back) else { return };
    let mut urls = [back, nginx.addr, haproxy.addr].map(|addr| format!("ws://{addr}")).to_vec();
    urls.push(url_of(&server, Transport::SecureWebSocket));

    let programs = in_repository("tests/net/programs");
    chromium.node.bundle(&programs.join("in-browser.ts"), &folder.join("page.js"), &[]);
    fs::write(folder.join("index.html"), "<script type=module src=page.js></script>").unwrap();
    let results = scope(|scope| {
        let clients = scope.spawn(|| {
            let page = format!("index.html?url={}", urls.join("&url="));
            let mut node = chromium.node.script(&programs.join("in-node.ts"));
            [
                chromium.result_of(folder, &page, &[&Chromium::flag_to_trust(&CERTIFICATE.chain)]),
                succeed(node.args(&urls).env("PEM", &CERTIFICATE.chain)),
            ]
        });
        while !clients.is_finished() {
            match server.try_recv() {
                Some(Event::Connected(_, addr)) => assert_eq!(addr.ip(), Ipv4Addr::LOCALHOST),
                Some(Event::Message(id, message)) if message == chat("kick me") => {
                    server.disconnect(id)
                }
                Some(Event::Message(id, message)) => server.send(id, &message).unwrap(),
                _ => sleep(Duration::from_millis(1)),
            }
        }
        clients.join().unwrap()
    });
    for result in results {
        assert_eq!(result.lines().collect::<Vec<_>>(), ["game: 6 echoes, code 1000"; 4]);
    }
    assert_eq!((server.stats().departures.kicked, server.stats().refusals), (8, 0));
}
