//! The client over programs/UnityTls, a stand-in for Unity's own TLS. Unity itself is not run.

use support::mono::{Dotnet, Mono, Program, check_class};

use crate::certificates::check_private_roots;
use crate::{package, program, transports};

fn check(suite: &Program) {
    transports::run(suite, "tls");
    transports::run(suite, "wss");
    check_private_roots(suite, &["tls"]);
}

#[test]
fn a_close_loses_nothing_and_intermediates_are_found_on_mono() {
    let Some(mono) = Mono::find() else { return };
    check(
        &mono.compile(&[package(), &check_class(), &program("Suite"), &program("UnityTls")], &[]),
    );
}

#[test]
fn a_close_loses_nothing_and_intermediates_are_found_on_dotnet() {
    let Some(dotnet) = Dotnet::find() else { return };
    check(&dotnet.compile(&[package(), &check_class(), &program("Suite"), &program("UnityTls")]));
}
