// The shapes that hold no other shape: flags, numbers, and what is sent whole.

import type { Codec } from "../codecs/codec.js";
import { byteCount, Fault } from "../errors.js";
import { Reader } from "../reader.js";
import { Writer } from "../writer.js";
import type { BitReader } from "./bits.js";
import type { Shape } from "./shape.js";

export const flag: Shape<boolean> = {
  full: (bits, shadows, slot) => (shadows[slot] = bits.flag()),
  change: (_bits, shadows, slot) => (shadows[slot] = !shadows[slot]),
};

/** Holds the bytes of a number while its ordinary codec checks and converts them. */
const numberBytes = /* @__PURE__ */ new ArrayBuffer(16);
const numberReader = /* @__PURE__ */ new Reader(numberBytes, /* @__PURE__ */ new DataView(numberBytes), 16);

function decodeNumber<T>(codec: Codec<T>): T {
  numberReader.position = 0;
  return codec.read(numberReader);
}

/** `toValue` converts the `width` bits that were sent. A varint in full is its difference from 0. */
function narrow<T>(width: number, isVarint: boolean, toValue: (sent: number) => T): Shape<T> {
  return {
    isNumber: true,
    full: (bits, shadows, slot) =>
      toValue((shadows[slot] = isVarint ? bits.addDifference(0, width) : bits.bits(width))),
    change: (bits, shadows, slot) => toValue((shadows[slot] = bits.addDifference(shadows[slot] as number, width))),
  };
}

/** As `narrow`, for 64 and 128 bits. */
function wide<T>(width: number, isVarint: boolean, toValue: (sent: bigint) => T): Shape<T> {
  return {
    isNumber: true,
    full: (bits, shadows, slot) =>
      toValue((shadows[slot] = isVarint ? bits.addBigDifference(0n, width) : bits.bigBits(width))),
    // A map's first key is a difference from the number 0.
    change: (bits, shadows, slot) =>
      toValue((shadows[slot] = bits.addBigDifference(BigInt(shadows[slot] as bigint | 0), width))),
  };
}

/** An integer, float or `char`. `codec` is that of its fixed-width, little-endian form. */
export function number<T>(codec: Codec<T>, isVarint = false): Shape<T> {
  const width = 8 * (codec.size ?? 0);
  if (width <= 32) {
    return narrow(width, isVarint, (sent) => {
      numberReader.view.setUint32(0, sent, true);
      return decodeNumber(codec);
    });
  }
  return wide(width, isVarint, (sent) => {
    numberReader.view.setBigUint64(0, sent, true);
    numberReader.view.setBigUint64(8, sent >> 64n, true);
    return decodeNumber(codec);
  });
}

/** The largest buffer that `opaque` keeps for its next value. */
const MAX_IDLE_SIZE = 128 << 10;
const idleBuffer = /* @__PURE__ */ new Writer();

/** A value that is sent whole, as the bytes that `codec` reads. Its shadow is the memory that it counts as. */
export function opaque<T>(codec: Codec<T>): Shape<T> {
  function read(bits: BitReader, shadows: unknown[], slot: number): T {
    const size = bits.small();
    const start = bits.skip(8 * size);
    const aligned = size > MAX_IDLE_SIZE ? new Writer() : idleBuffer;
    aligned.clear();
    aligned.take(size);
    for (let index = 0; index < size; index++) aligned.array[index] = bits.window(start + 8 * index);

    const reader = new Reader(aligned.buffer, aligned.view, size, bits);
    reader.depth = bits.depth;
    reader.memory = bits.memory;
    const value = codec.read(reader);
    if (reader.left() > 0) throw new Fault("TrailingBytes", `${byteCount(reader.left())} left over`);
    shadows[slot] = reader.memory - bits.memory;
    bits.memory = reader.memory;
    return value;
  }
  return { full: read, change: read, memory: (shadow) => shadow as number };
}
