// `echo SET` reads a frame in hex from each line, and prints the frame encoded again, or its error.
// With `--mark-nan`, it prints "has a NaN" for a message that has one. With `--in-store`, it encodes
// the message out of a Vue store.

import { reactive } from "@vue/reactivity";

import { answer, decodeFrame, encodeFrame, inputLines } from "./reflect.js";

const [set = "", flag] = process.argv.slice(2);

function hasNaN(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return Number.isNaN(value);
  return (value instanceof Map ? [...value.values()] : Object.values(value)).some(hasNaN);
}

function echo(line: string): string {
  let received;
  const text = answer(() => {
    received = decodeFrame(set, Buffer.from(line, "hex"));
    return encodeFrame(set, flag === "--in-store" ? reactive(received) : received);
  });
  return flag === "--mark-nan" && hasNaN(received) ? "has a NaN" : text;
}

console.log(inputLines().map(echo).join("\n"));
