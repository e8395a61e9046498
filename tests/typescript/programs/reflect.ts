// Looks up generated exports by name, for the programs that work with any protocol.

import { readFileSync } from "node:fs";

import * as generated from "./generated/index.js";
import { NetError, type NetFrame, type NetMessage, type NetSet, type NetSetDecoder } from "./generated/index.js";

type Received = { $kind: string; message?: unknown; frame?: NetFrame };

export function exported<T>(name: string): T {
  const found = (generated as Record<string, unknown>)[name];
  if (found === undefined) throw new Error(`nothing is exported as ${name}`);
  return found as T;
}

export function inputLines(): string[] {
  return readFileSync(0, "utf8").split("\n").slice(0, -1);
}

export function hex(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString("hex");
}

/** Returns the hex of what `produce` returns, or the kind and path of its `NetError`. */
export function answer(produce: () => Uint8Array): string {
  try {
    return hex(produce());
  } catch (error) {
    if (!(error instanceof NetError)) throw error;
    return `${error.kind} at ${error.path}`;
  }
}

/** Decodes one whole frame of a set. */
export function decodeFrame(setName: string, bytes: Uint8Array): Received {
  const frame = exported<NetSet>(setName).framing.read(bytes);
  if (!frame) throw new Error("the frame is cut short");
  return exported<NetSetDecoder<Received>>(`decode${setName}`)(frame);
}

export function encodeFrame(setName: string, { $kind, message, frame }: Received): Uint8Array {
  const { framing } = exported<NetSet>(setName);
  if (!frame) return framing.encode(exported<NetMessage>($kind), message);
  const writer = new generated.Writer();
  framing.writeRaw(writer, frame);
  return writer.bytes();
}
