// `Duration`, network addresses and UUIDs.

import { Fault, refuse } from "../errors.js";
import type { Reader } from "../reader.js";
import { checkU32, checkUnsigned } from "./checks.js";
import { type Codec, fixed } from "./codec.js";
import { u8, u16 } from "./numbers.js";

/** Rust's `Duration`. */
export interface NetDuration {
  seconds: bigint;
  /** The part below one second: less than 10^9. */
  nanoseconds: number;
}

/** Rust's `SocketAddr`. */
export interface NetSocketAddr {
  /** Such as `192.0.2.1` or `2001:db8::1`. */
  ip: string;
  port: number;
}

function checkNanoseconds(nanoseconds: number, at?: number): number {
  if (nanoseconds >= 1e9) throw new Fault("Invalid", `${nanoseconds} nanoseconds are a second or more`, at);
  return nanoseconds;
}

export const duration: Codec<NetDuration> = /* @__PURE__ */ fixed(
  12,
  (view, at) => ({
    seconds: view.getBigUint64(at, true),
    nanoseconds: checkNanoseconds(view.getUint32(at + 8, true), at),
  }),
  (view, at, value) => {
    view.setBigUint64(at, checkUnsigned(value.seconds, 64), true);
    view.setUint32(at + 8, checkNanoseconds(checkU32(value.nanoseconds)), true);
  },
);

/** Reads 16 bytes as 32 hexadecimal digits. */
function readHex(reader: Reader): string {
  return Array.from(reader.borrow(16, reader.position), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Returns the shortest text of an IPv6 address, or throws if it is none. */
function shortenIpv6(address: string): string {
  try {
    return new URL(`ws://[${address}]`).hostname.slice(1, -1);
  } catch {
    return refuse(address, "an IP address");
  }
}

/** Returns the eight groups of an IPv6 address. */
function parseIpv6(address: string): number[] {
  if (!/^[\da-f:.]+$/i.test(address)) refuse(address, "an IP address");
  const [head = [], tail = []] = shortenIpv6(address)
    .split("::")
    .map((half) => half.split(":").filter(Boolean));
  const zeros = Array.from({ length: 8 - head.length - tail.length }, () => "0");
  return [...head, ...zeros, ...tail].map((group) => parseInt(group, 16));
}

/** An IPv4 or IPv6 address, as text. */
export const ipAddr: Codec<string> = {
  read(reader) {
    const start = reader.position;
    const version = u8.read(reader);
    if (version === 4) return reader.borrow(4, reader.position).join(".");
    if (version === 6) return shortenIpv6(readHex(reader).replace(/.{4}(?!$)/g, "$&:"));
    throw new Fault("Invalid", `an IP address has version 4 or 6, not ${version}`, start);
  },
  write(writer, value) {
    const isVersion4 = /^(\d{1,3}\.){3}\d{1,3}$/.test(value);
    const octets = isVersion4
      ? value.split(".").map(Number)
      : parseIpv6(value).flatMap((group) => [group >> 8, group & 0xff]);
    for (const byte of [isVersion4 ? 4 : 6, ...octets]) u8.write(writer, byte);
  },
};

export const socketAddr: Codec<NetSocketAddr> = {
  read: (reader) => ({ ip: ipAddr.read(reader), port: u16.read(reader) }),
  write(writer, { ip, port }) {
    ipAddr.write(writer, ip);
    u16.write(writer, port);
  },
};

/** A UUID, as text such as `67e55044-10b1-426f-9247-bb680e5fe0c8`. */
export const uuid: Codec<string> = {
  size: 16,
  read: (reader) => readHex(reader).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"),
  write(writer, value) {
    if (!/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value)) refuse(value, "a UUID");
    for (const digits of value.match(/[^-]{2}/g) ?? []) u8.write(writer, parseInt(digits, 16));
  },
};
