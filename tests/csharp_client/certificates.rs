//! Which certificates the C# client accepts, and what it says of the others.

use std::collections::HashMap;
use std::fs;
use std::process::Command;
use std::sync::OnceLock;

use netmsg::net::Tls;
use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair,
    date_time_ymd,
};
use support::mono::Program;
use support::tools::{or_skip, succeed};
use tempfile::TempDir;

use crate::servers::start_game;
use crate::suite;

/// A certificate with its key, which can sign others.
pub struct Authority {
    params: CertificateParams,
    key: KeyPair,
    /// The certificate, followed by those of its issuers.
    chain: String,
}

/// rcgen cannot make RSA keys, and Mono verifies a private chain only with those. They are slow to make, so tests
/// share four.
fn rsa_key(index: usize) -> Option<KeyPair> {
    static KEYS: [OnceLock<Option<String>>; 4] = [const { OnceLock::new() }; 4];
    let pem = KEYS[index].get_or_init(|| {
        let output = Command::new("openssl").args(["genpkey", "-algorithm", "RSA"]).output();
        Some(String::from_utf8(output.ok()?.stdout).unwrap())
    });
    Some(KeyPair::from_pem(or_skip(pem.as_ref(), "openssl")?).unwrap())
}

fn for_host(host: &str) -> CertificateParams {
    let mut params = CertificateParams::new(["decoy.test".into(), host.into()]).unwrap();
    params.distinguished_name.push(DnType::CommonName, "server");
    params
}

fn for_authority(name: &str) -> CertificateParams {
    let mut params = CertificateParams::default();
    params.distinguished_name.push(DnType::CommonName, name);
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params
}

impl Authority {
    pub fn root() -> Option<Self> {
        Some(Self::self_signed(for_authority("root"), rsa_key(0)?))
    }

    fn self_signed(params: CertificateParams, key: KeyPair) -> Self {
        Self { chain: params.self_signed(&key).unwrap().pem(), params, key }
    }

    fn issue(&self, params: CertificateParams, key: KeyPair) -> Self {
        let issuer = Issuer::from_params(&self.params, &self.key);
        Self { chain: params.signed_by(&key, &issuer).unwrap().pem() + &self.chain, params, key }
    }

    pub fn issue_for(&self, host: &str) -> Self {
        self.issue(for_host(host), KeyPair::generate().unwrap())
    }

    pub fn pem(&self) -> String {
        self.chain.clone()
    }

    pub fn tls(&self) -> Tls {
        Tls::from_pem(self.chain.as_bytes(), self.key.serialize_pem().as_bytes()).unwrap()
    }
}

/// Checks that connecting to each URL with `roots` added prints its text, or a failure that contains it.
#[track_caller]
fn expect(mut client: Command, roots: &str, cases: &[(String, &str)]) {
    let urls = Vec::from_iter(cases.iter().map(|(url, _)| url.as_str())).join(" ");
    let outcomes = succeed(client.args(["Player.TryCertificates", &urls, roots]));
    assert_eq!(outcomes.lines().count(), cases.len(), "{outcomes}");
    for ((url, expected), outcome) in cases.iter().zip(outcomes.lines()) {
        let is_as_expected = match outcome.strip_prefix("ConnectFailed: ") {
            Some(cause) => *expected != "connected" && cause.contains(expected),
            None => outcome == *expected,
        };
        assert!(is_as_expected, "{url}: expected {expected:?}, found {outcome:?}");
    }
}

pub fn check_private_roots(suite: &Program, schemes: &[&str]) {
    let Some(root) = Authority::root() else { return };
    let new_key = || KeyPair::generate().unwrap();
    let impostor = Authority::self_signed(for_authority("root"), rsa_key(1).unwrap());
    let intermediate = root.issue(for_authority("intermediate"), rsa_key(2).unwrap());
    let mut no_authority = for_authority("leaf");
    no_authority.is_ca = IsCa::ExplicitNoCa;
    let leaf = root.issue(no_authority, rsa_key(3).unwrap());
    let (mut expired, mut for_clients) = (for_host("localhost"), for_host("localhost"));
    expired.not_after = date_time_ymd(2001, 6, 15);
    for_clients.extended_key_usages.push(ExtendedKeyUsagePurpose::ClientAuth);
    let pinned = Authority::self_signed(for_host("localhost"), new_key());
    let pinned_for_other = Authority::self_signed(for_host("other.test"), new_key());

    // As an editor on Windows saves a bundle.
    let roots = format!("\u{feff}{}\n{}{}", pinned.pem(), pinned_for_other.pem(), root.pem());
    let roots = roots.replace('\n', "\r\n");
    let cases = [
        (root.issue_for("localhost"), "localhost", "connected"),
        (root.issue_for("127.0.0.1"), "127.0.0.1", "connected"),
        (intermediate.issue_for("localhost"), "localhost", "connected"),
        (pinned, "localhost", "connected"),
        (pinned_for_other, "localhost", "is not for the name localhost"),
        (root.issue_for("other.test"), "localhost", "is not for the name localhost"),
        (root.issue_for("127.0.0.2"), "127.0.0.1", "is not for the name 127.0.0.1"),
        (impostor.issue_for("localhost"), "localhost", "is not trusted"),
        (leaf.issue_for("localhost"), "localhost", "is not trusted"),
        (root.issue(expired, new_key()), "localhost", "to 2001-06-1"),
        (root.issue(for_clients, new_key()), "localhost", "is not meant for servers"),
    ];
    let mut attempts = Vec::new();
    for (certificate, host, expected) in cases {
        let urls = start_game(&certificate.tls());
        attempts.extend(schemes.iter().map(|it| (urls[it].replace("localhost", host), expected)));
    }
    expect(suite.command(), &roots, &attempts);
}

#[test]
fn a_private_root_is_trusted_only_for_the_right_name_time_and_purpose() {
    let Some(suite) = suite() else { return };
    check_private_roots(suite, &["tls", "wss"]);
}

/// A configuration folder in which Mono trusts this root as one of the system's.
fn mono_store_with(root: &Authority) -> Option<TempDir> {
    let folder = tempfile::tempdir().unwrap();
    let pem = folder.path().join("root.pem");
    fs::write(&pem, root.pem()).unwrap();
    let mut sync = Command::new("cert-sync");
    sync.env("XDG_CONFIG_HOME", folder.path()).arg("--user").arg(pem);
    let synced = sync.output().is_ok_and(|output| output.status.success());
    or_skip(synced.then_some(folder), "cert-sync (Debian: ca-certificates-mono)")
}

#[test]
fn a_root_of_the_system_is_trusted_only_for_the_right_name() {
    let (Some(suite), Some(root)) = (suite(), Authority::root()) else { return };
    let Some(store) = mono_store_with(&root) else { return };
    let mut trusting = suite.command();
    trusting.env("XDG_CONFIG_HOME", store.path());
    let [right, wrong] =
        ["localhost", "other.test"].map(|name| start_game(&root.issue_for(name).tls()));
    let both =
        |urls: &HashMap<_, String>, expected| ["tls", "wss"].map(|it| (urls[it].clone(), expected));
    expect(trusting, "", &[both(&right, "connected"), both(&wrong, " name")].concat());
    expect(suite.command(), "", &both(&right, "is not trusted"));
}

#[test]
fn what_mono_cannot_verify_is_refused_with_the_way_out() {
    let Some(suite) = suite() else { return };
    let elliptic = Authority::self_signed(for_authority("root"), KeyPair::generate().unwrap());
    let (urls, root) = (start_game(&elliptic.issue_for("localhost").tls()), elliptic.pem());
    let advice = "Use RSA keys, or pass the server's own";
    expect(suite.command(), &root, &["tls", "wss"].map(|scheme| (urls[scheme].clone(), advice)));
}
