// LEB128, as in protobuf: seven bits in each byte, lowest first. Signed integers are zigzag-mapped.

import { Fault } from "../errors.js";
import type { Reader } from "../reader.js";
import type { Writer } from "../writer.js";
import { checkI16, checkI32, checkSigned, checkU16, checkU32, checkUnsigned } from "./checks.js";
import type { Codec } from "./codec.js";

/** Returns the size of the varint at the reader's position, which must fit in `bits` bits. */
function measure(reader: Reader, bits: number): number {
  const start = reader.position;
  for (let size = 1, bitsLeft = bits; ; size++, bitsLeft -= 7) {
    reader.require(size, start);
    const byte = reader.view.getUint8(start + size - 1);
    if (bitsLeft < 7 && byte >> bitsLeft !== 0) {
      throw new Fault("Invalid", `the varint does not fit in ${bits} bits`, start);
    }
    if (byte < 0x80) return size;
  }
}

/** Reads an unsigned varint of up to 32 bits. */
export function readVarint(reader: Reader, bits: number): number {
  const start = reader.take(measure(reader, bits));
  let value = 0;
  for (let at = reader.position - 1; at >= start; at--) value = value * 128 + (reader.view.getUint8(at) & 0x7f);
  return value;
}

/** Returns how many bytes an unsigned varint of up to 32 bits takes. */
export function varintSize(value: number): number {
  return Math.ceil((32 - Math.clz32(value | 1)) / 7);
}

/** Stores an unsigned varint of up to 32 bits in room that was taken for it. */
export function setVarint(writer: Writer, start: number, value: number): void {
  let at = start;
  let rest = value;
  for (; rest > 0x7f; rest >>>= 7) writer.array[at++] = rest | 0x80;
  writer.array[at] = rest;
}

function unsigned(bits: number, check: (value: number) => number): Codec<number> {
  return {
    read: (reader) => readVarint(reader, bits),
    write: (writer, value) => setVarint(writer, writer.take(varintSize(check(value))), value),
  };
}

function signed(bits: number, check: (value: number) => number): Codec<number> {
  return {
    read(reader) {
      const zigzag = readVarint(reader, bits);
      return (zigzag >>> 1) ^ -(zigzag & 1);
    },
    write(writer, value) {
      const zigzag = ((check(value) << 1) ^ (value >> 31)) >>> 0;
      setVarint(writer, writer.take(varintSize(zigzag)), zigzag);
    },
  };
}

export const varU16: Codec<number> = /* @__PURE__ */ unsigned(16, checkU16);
export const varU32: Codec<number> = /* @__PURE__ */ unsigned(32, checkU32);
export const varI16: Codec<number> = /* @__PURE__ */ signed(16, checkI16);
export const varI32: Codec<number> = /* @__PURE__ */ signed(32, checkI32);

export const varU64: Codec<bigint> = {
  read(reader) {
    const start = reader.take(measure(reader, 64));
    let value = 0n;
    for (let at = reader.position - 1; at >= start; at--)
      value = (value << 7n) | BigInt(reader.view.getUint8(at) & 0x7f);
    return value;
  },
  write(writer, value) {
    let rest = checkUnsigned(value, 64);
    do {
      const at = writer.take(1);
      writer.array[at] = Number(rest & 0x7fn) | (rest > 0x7fn ? 0x80 : 0);
      rest >>= 7n;
    } while (rest > 0n);
  },
};

export const varI64: Codec<bigint> = {
  read(reader) {
    const zigzag = varU64.read(reader);
    return (zigzag >> 1n) ^ -(zigzag & 1n);
  },
  write: (writer, value) => varU64.write(writer, (checkSigned(value, 64) << 1n) ^ (value >> 63n)),
};
