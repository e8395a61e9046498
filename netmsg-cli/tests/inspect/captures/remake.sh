#!/usr/bin/env bash
# Remakes the captures in this folder. Needs root, tcpdump and Wireshark's command-line tools.
# The session is played on the loopback of a network namespace of its own.
set -euo pipefail
script=$(realpath "$0")
cd "$(dirname "$script")"

if [[ $# -eq 0 ]]; then
    tests=$(cargo test -p netmsg-cli --test inspect --no-run --message-format json |
        grep -o '"executable":"[^"]*/inspect-[^"]*"' | cut -d '"' -f 4)
    exec unshare --net bash "$script" "$tests"
fi
tests=$1
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
ip link set lo up mtu 1280

# record FILE ADDRESS INTERFACE LINK_TYPE. Later fragments have no port, hence the filter's rest.
record() {
    tcpdump -Z root -i "$3" -y "$4" -s 2048 --immediate-mode -U -w "$1" \
        'port 8080 or ip[6:2] & 0x1fff != 0 or ip6[6] == 44' 2>"$scratch/$1.log" &
    local recorder=$!
    until grep -qs listening "$scratch/$1.log"; do kill -0 "$recorder" && sleep 0.1; done
    SESSION_ADDRESS=$2 "$tests" --ignored play_session >/dev/null
    sleep 0.5
    kill "$recorder"
    wait "$recorder"
}
record ethernet.pcap 127.0.0.1:8080 lo EN10MB
record cooked-v1.pcap 127.0.0.1:8080 any LINUX_SLL
record cooked-v2-ipv6.pcap '[::1]:8080' any LINUX_SLL2

# splice FILE RANGE...: those packets of ethernet.pcap, in that order.
splice() {
    local out=$1 parts=()
    shift
    for range in "$@"; do
        parts+=("$scratch/${#parts[@]}.pcap")
        editcap -r ethernet.pcap "${parts[-1]}" "$range"
    done
    mergecap -a -F pcap -w "$out" "${parts[@]}"
}
mapfile -t data < <(tshark -r ethernet.pcap -Y 'tcp.dstport == 8080 && tcp.len > 0' -T fields -e frame.number)
splice retransmitted.pcap "1-${data[2]}" "${data[1]}" "${data[2]}-99" "${data[4]}"
splice reordered.pcap "1-${data[0]}" "${data[3]}" "${data[2]}" "${data[1]}" "${data[4]}-99"
splice mid-stream.pcap "${data[1]}-99"
splice gap.pcap "1-${data[0]}" "${data[2]}-99"
editcap -F pcap -s 90 ethernet.pcap snap-length.pcap
editcap -F nsecpcap -C 14 -T rawip ethernet.pcap raw-ip.pcap
editcap -F pcapng ethernet.pcap ethernet.pcapng
