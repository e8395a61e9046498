// The shapes that hold no other shape: flags, numbers, rotations, and what is sent whole.

import type { Codec } from "../codecs/codec.js";
import { restoreFloat, restoreQuaternion } from "../codecs/compact.js";
import type { NetVec4 } from "../codecs/vectors.js";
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

export function quantized(lo: number, hi: number, steps: number): Shape<number> {
  const width = 32 - Math.clz32(hi - lo);
  return {
    isNumber: true,
    full: (bits, shadows, slot) => restoreFloat((shadows[slot] = bits.bits(width)), lo, hi, steps),
    change: (bits, shadows, slot) =>
      restoreFloat((shadows[slot] = bits.addDifference(shadows[slot] as number, width)), lo, hi, steps),
  };
}

interface RotationShadow {
  packed: number;
  readonly xyzw: number[];
  quat?: NetVec4;
}

function changeRotation(bits: BitReader, old: number): number {
  if (bits.flag()) return bits.bits(32);
  let packed = old;
  for (let mask = bits.bits(3), shift = 20; mask !== 0; mask >>= 1, shift -= 10) {
    if ((mask & 1) === 0) continue;
    const part = bits.addDifference((old >>> shift) & 0x3ff, 10);
    packed = (packed & ~(0x3ff << shift)) | (part << shift);
  }
  return packed;
}

function rotation<T>(toValue: (shadow: RotationShadow) => T): Shape<T> {
  function update(shadow: RotationShadow, packed: number): T {
    shadow.packed = packed | 0;
    restoreQuaternion(packed, shadow.xyzw);
    return toValue(shadow);
  }
  return {
    full: (bits, shadows, slot) =>
      update((shadows[slot] ??= { packed: 0, xyzw: [0, 0, 0, 0] }) as RotationShadow, bits.bits(32)),
    change(bits, shadows, slot) {
      const shadow = shadows[slot] as RotationShadow;
      return update(shadow, changeRotation(bits, shadow.packed));
    },
  };
}

/** A `smallest_three` array. */
export const rotationArray: Shape<number[]> = /* @__PURE__ */ rotation((shadow) => shadow.xyzw);

/** A `smallest_three` quaternion. */
export const rotationQuat: Shape<NetVec4> = /* @__PURE__ */ rotation((shadow) => {
  const quat = (shadow.quat ??= { x: 0, y: 0, z: 0, w: 0 });
  [quat.x, quat.y, quat.z, quat.w] = shadow.xyzw as [number, number, number, number];
  return quat;
});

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
