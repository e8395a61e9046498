# shellcheck shell=bash
# Installs what the checks need and the machine lacks. Sets DOTNET_ROOT and OLDEST_RUST.

packages=(iproute2 mono-mcs mono-runtime shellcheck valgrind)
if ! dpkg --status "${packages[@]}" >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${packages[@]}"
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
