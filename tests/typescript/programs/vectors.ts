// Reads a case from each line, as JSON, and checks that its bytes and its value stand for each other.

import assert from "node:assert/strict";

import type { NetMessage, NetSet } from "./generated/index.js";
import { exported, hex, inputLines } from "./reflect.js";

interface Case {
  name: string;
  type: string;
  /** The set whose header the bytes have, if they have one. */
  set?: string;
  /** The value that is written, and the one that is read if that is another. */
  value: unknown;
  reads?: unknown;
  /** The bytes that are written, and those that are read if they are others. */
  hex: string;
  readHex?: string;
}

/** Turns what JSON has no form for, such as `{"$bigint": "1"}`, into values. */
function revive(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if ("bits" in value) return Buffer.from(value.bits as string, "hex").readFloatBE();
  if ("$bigint" in value) return BigInt(value.$bigint as string);
  if ("$bytes" in value) return Uint8Array.from(value.$bytes as number[]);
  if ("$map" in value) return new Map(value.$map as [unknown, unknown][]);
  return value;
}

const lines = inputLines();
for (const line of lines) {
  const { name, type: typeName, set, value, reads, hex: written, readHex } = JSON.parse(line, revive) as Case;
  const type = exported<NetMessage>(typeName);
  const framing = set ? exported<NetSet>(set).framing : undefined;
  const bytes = Buffer.from(readHex ?? written, "hex");
  assert.equal(hex(framing ? framing.encode(type, value) : type.encode(value)), written, name);
  assert.deepEqual(type.decode(framing ? framing.read(bytes)!.body : bytes), reads ?? value, name);
}
console.log(lines.length);
