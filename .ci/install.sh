# shellcheck shell=bash
# Installs what the checks need and the machine lacks. Extends PATH, and sets DOTNET_ROOT, OLDEST_RUST, CROSS_RUST
# and RECENT_NODE.

packages=(binutils ca-certificates-mono chromium emscripten haproxy iproute2 mono-devel nats-server nginx openssl python3-venv shellcheck tshark valgrind)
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

from_conda_forge "$tools/node-24" nodejs=24
export RECENT_NODE="$tools/node-24/bin/node"

[[ -d $tools/python ]] || python3 -m venv "$tools/python"
"$tools/python/bin/pip" install --quiet --disable-pip-version-check aioquic==1.10.0 mypy==2.5.0 ruff==0.17.8
export PATH="$tools/python/bin:$PATH"

npm ci --silent
