// Quantized floats and rotations. Most of a game's changes are of these, so their arrays and vectors have
// shapes of their own, which are about twice as fast as a group of single numbers.

import { restoreFloat, restoreQuaternion } from "../codecs/compact.js";
import type { NetVec4 } from "../codecs/vectors.js";
import type { BitReader } from "./bits.js";
import type { Shape } from "./shape.js";

export function quantized(lo: number, hi: number, steps: number): Shape<number> {
  const width = 32 - Math.clz32(hi - lo);
  return {
    isNumber: true,
    full: (bits, shadows, slot) => restoreFloat((shadows[slot] = bits.bits(width)), lo, hi, steps),
    change: (bits, shadows, slot) =>
      restoreFloat((shadows[slot] = bits.addSmallDifference(shadows[slot] as number, width)), lo, hi, steps),
  };
}

/** The integers that were sent, and the floats that they stand for. */
interface FloatsShadow {
  readonly sent: number[];
  readonly floats: number[];
  /** The same floats, if the value is a vector. */
  vector: Partial<NetVec4> | undefined;
}

function shadowIn(shadows: unknown[], slot: number): FloatsShadow {
  return (shadows[slot] ??= { sent: [], floats: [], vector: undefined }) as FloatsShadow;
}

/** Returns a shadow's value: its array, or if `isVector` an object with 2 to 4 components. */
function valueOf<T>(shadow: FloatsShadow, isVector: boolean): T {
  const { floats } = shadow;
  if (!isVector) return floats as T;
  const vector = (shadow.vector ??= {});
  vector.x = floats[0]!;
  vector.y = floats[1]!;
  if (floats.length > 2) vector.z = floats[2]!;
  if (floats.length > 3) vector.w = floats[3]!;
  return vector as T;
}

/** An array of up to 16 quantized floats, or a vector of them. */
export function quantizedGroup<T>(lo: number, hi: number, steps: number, count: number, isVector: boolean): Shape<T> {
  const width = 32 - Math.clz32(hi - lo);
  return {
    isInPlace: true,
    full(bits, shadows, slot) {
      const shadow = shadowIn(shadows, slot);
      for (let index = 0; index < count; index++) {
        shadow.floats[index] = restoreFloat((shadow.sent[index] = bits.bits(width)), lo, hi, steps);
      }
      return valueOf(shadow, isVector);
    },
    change(bits, shadows, slot) {
      const shadow = shadows[slot] as FloatsShadow;
      const { sent, floats } = shadow;
      for (let mask = bits.bits(count), index = 0; mask !== 0; mask >>= 1, index++) {
        if ((mask & 1) === 0) continue;
        floats[index] = restoreFloat((sent[index] = bits.addSmallDifference(sent[index]!, width)), lo, hi, steps);
      }
      return valueOf(shadow, isVector);
    },
  };
}

function changeRotation(bits: BitReader, old: number): number {
  if (bits.flag()) return bits.bits(32);
  let packed = old;
  for (let mask = bits.bits(3), shift = 20; mask !== 0; mask >>= 1, shift -= 10) {
    if ((mask & 1) === 0) continue;
    const part = bits.addSmallDifference((old >>> shift) & 0x3ff, 10);
    packed = (packed & ~(0x3ff << shift)) | (part << shift);
  }
  return packed;
}

/** A `smallest_three` array, or if `isVector` a quaternion. */
export function rotation<T>(isVector: boolean): Shape<T> {
  function update(shadow: FloatsShadow, packed: number): T {
    // In halves, because the engine stores only integers of up to 31 bits without allocating.
    shadow.sent[0] = packed & 0xffff;
    shadow.sent[1] = packed >>> 16;
    restoreQuaternion(packed, shadow.floats);
    return valueOf(shadow, isVector);
  }
  return {
    isInPlace: true,
    full(bits, shadows, slot) {
      shadows[slot] ??= { sent: [], floats: [0, 0, 0, 0], vector: undefined };
      return update(shadows[slot] as FloatsShadow, bits.bits(32));
    },
    change(bits, shadows, slot) {
      const shadow = shadows[slot] as FloatsShadow;
      return update(shadow, changeRotation(bits, shadow.sent[0]! | (shadow.sent[1]! << 16)));
    },
  };
}
