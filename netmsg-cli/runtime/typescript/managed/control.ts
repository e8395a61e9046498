// The control frames of a managed connection. Their bytes are described in netmsg's wire format.

import type { NetDisconnectReason } from "../client/options.js";
import type { Framing, NetFrame } from "../framing.js";
import { toNewArray } from "../types.js";

export const GREETING = 1;
export const RESUME = 2;
export const WELCOME = 3;
export const PING = 4;
export const PONG = 5;
export const GOODBYE = 6;
export const ACKNOWLEDGEMENT = 11;
export const UNRELIABLE = 12;

/** The revision of these rules that this client knows. */
export const REVISION = 1;

/** The flags of a client that can resume, and of one that may use datagrams. */
export const RESUMES = 1;
export const DATAGRAMS = 2;

/** The reasons of a server's goodbye, by their code. 0 is its answer to the client's. */
export const GOODBYES: readonly NetDisconnectReason[] = [
  "Shutdown",
  "Kicked",
  "Shutdown",
  "Incompatible",
  "Full",
  "Refused",
  "SlowReader",
  "Idle",
  "Expired",
  "ProtocolError",
];

export function isControl({ id, group }: NetFrame, framing: Framing): boolean {
  return id === framing.controlId && group === 0;
}

/** Returns a whole control frame with these bytes as its body. */
export function controlFrame(framing: Framing, ...body: number[]): Uint8Array<ArrayBuffer> {
  const frame = { group: 0, id: framing.controlId, body: Uint8Array.from(body) };
  return toNewArray((writer) => framing.writeRaw(writer, frame));
}

/** Returns the little-endian bytes of a whole number. */
export function toBytes(value: number, width: number): number[] {
  return Array.from({ length: width }, (_, index) => Math.floor(value / 256 ** index) % 256);
}

/** Reads the fields of a control frame in order. Bytes after them are for later releases. */
export class Fields {
  private rest: Uint8Array;

  constructor(body: Uint8Array) {
    this.rest = body;
  }

  bytes(count: number): number[] {
    if (count > this.rest.length) throw new Error("a control frame is cut short");
    const bytes = [...this.rest.subarray(0, count)];
    this.rest = this.rest.subarray(count);
    return bytes;
  }

  number(width: number): number {
    return this.bytes(width).reduceRight((value, byte) => value * 256 + byte, 0);
  }

  text(): string {
    return new TextDecoder().decode(Uint8Array.from(this.bytes(this.number(1))));
  }
}
