# shellcheck shell=bash
# Installs what the checks need and the machine lacks. Extends PATH, and sets DOTNET_ROOT, OLDEST_RUST and CROSS_RUST.

packages=(binutils ca-certificates-mono chromium emscripten iproute2 mono-devel nats-server openssl shellcheck valgrind)
if ! dpkg --status "${packages[@]}" >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
fi

tools="${XDG_CACHE_HOME:-$HOME/.cache}/netmsg-ci"

from_conda_forge() {
    local prefix=$1
    shift
    if [[ ! -e $prefix/installed ]]; then
        rm -rf "$prefix"
        micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@"
        touch "$prefix/installed"
    fi
}

from_conda_forge "$tools/dotnet-8" dotnet-sdk=8
export DOTNET_ROOT="$tools/dotnet-8/lib/dotnet"

oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
export OLDEST_RUST="$tools/rust-$oldest"
from_conda_forge "$OLDEST_RUST" "rust=$oldest" "rust-std-wasm32-unknown-unknown=$oldest"

export CROSS_RUST="$tools/rust-cross"
from_conda_forge "$CROSS_RUST" rust=1.94 rust-std-x86_64-pc-windows-msvc=1.94 rust-std-aarch64-apple-darwin=1.94

# A debug build of it takes minutes less, and checks as fast as we need.
if [[ ! -x $tools/semver-checks/bin/cargo-semver-checks ]]; then
    CARGO_PROFILE_DEV_DEBUG=0 cargo install --quiet --debug --locked --root "$tools/semver-checks" cargo-semver-checks@0.51.0
fi
export PATH="$PATH:$tools/semver-checks/bin"

npm ci --silent
