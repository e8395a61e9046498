// Quantized floats and smallest-three quaternions. The arithmetic gives the same bits as Rust's.

import { Fault, within } from "../errors.js";
import { checkFloat, checkLength } from "./checks.js";
import { type Codec, fixed } from "./codec.js";
import { array } from "./lists.js";

/** The steps for each unit in a part of a quaternion. */
const PART_STEPS = 722;
/** The largest magnitude of a part, in steps. */
const PART_MAX = 511;
/** How far from 1 the squared length may be, for a quaternion to count as a unit. */
const UNIT_TOLERANCE = 0.01;

/** Returns the nearest step within `lo..=hi`. NaN counts as 0. */
function toSteps(value: number, steps: number, lo: number, hi: number): number {
  return Math.min(Math.max(Math.floor(value * steps + 0.5) || 0, lo), hi);
}

function outOfRange(stored: number, most: number, at?: number): Fault {
  return new Fault("Invalid", `the quantized value ${stored} is over ${most}`, at);
}

/** Returns the float for a number of steps above `lo`. `at` is its position, for the error. */
export function restoreFloat(stored: number, lo: number, hi: number, steps: number, at?: number): number {
  if (stored > hi - lo) throw outOfRange(stored, hi - lo, at);
  return Math.fround((stored + lo) / steps);
}

/** A float in fixed point: from `lo` to `hi` steps, with `steps` steps for each unit. */
export function quantized(lo: number, hi: number, steps: number): Codec<number> {
  const size = Math.ceil((32 - Math.clz32(hi - lo)) / 8);
  return {
    size,
    read(reader) {
      const { view } = reader;
      const at = reader.take(size);
      let stored = size > 1 ? view.getUint16(at, true) : view.getUint8(at);
      if (size > 2) stored |= view.getUint8(at + 2) << 16;
      return restoreFloat(stored, lo, hi, steps, at);
    },
    write(writer, value) {
      const at = writer.take(size);
      const stored = toSteps(Math.fround(checkFloat(value)), steps, lo, hi) - lo;
      for (let index = 0; index < size; index++) writer.view.setUint8(at + index, stored >> (8 * index));
    },
  };
}

/** An `array` of quantized floats. With a loop of its own, the engine stores them without an object for each. */
export function quantizedArray(item: Codec<number>, count: number): Codec<number[]> {
  return {
    ...array(item, count),
    read(reader) {
      const items = new Array<number>(count);
      let index = 0;
      try {
        for (; index < count; index++) items[index] = item.read(reader);
      } catch (error) {
        throw within(error, index);
      }
      return items;
    },
  };
}

/** Unpacks the 32 bits of a quaternion into `out`, as x, y, z, w. */
export function restoreQuaternion(packed: number, out: number[], at?: number): number[] {
  const largest = packed >>> 30;
  let squareLeft = PART_STEPS * PART_STEPS;
  for (let index = 0, shift = 20; index < 4; index++) {
    if (index === largest) continue;
    const part = ((packed >>> shift) & 0x3ff) - PART_MAX;
    if (part > PART_MAX) throw new Fault("Invalid", "a part of the quaternion is out of range", at);
    out[index] = Math.fround(part / PART_STEPS);
    squareLeft -= part * part;
    shift -= 10;
  }
  out[largest] = Math.fround(Math.sqrt(Math.max(0, squareLeft)) / PART_STEPS);
  return out;
}

/** Normalizes first if need be. A quaternion that has no direction, such as all zeros, is sent as no rotation. */
function packQuaternion(value: number[]): number {
  const component = (index: number): number => Math.fround(checkFloat(value[index]));
  let square = 0;
  for (let index = 0; index < 4; index++) square += component(index) * component(index);
  if (square === 0 || !Number.isFinite(square)) return packQuaternion([0, 0, 0, 1]);
  const length = Math.abs(square - 1) <= UNIT_TOLERANCE ? 1 : Math.sqrt(square);

  let largest = 0;
  for (let index = 1; index < 4; index++) {
    if (Math.abs(component(index)) > Math.abs(component(largest))) largest = index;
  }
  const sign = component(largest) < 0 ? -1 : 1;
  let packed = largest;
  for (let index = 0; index < 4; index++) {
    if (index === largest) continue;
    const part = (sign * component(index)) / length;
    packed = (packed << 10) | (toSteps(part, PART_STEPS, -PART_MAX, PART_MAX) + PART_MAX);
  }
  return packed;
}

/** A unit quaternion in 32 bits, as the array x, y, z, w. */
export const smallestThree: Codec<number[]> = /* @__PURE__ */ fixed(
  4,
  (view, at) => restoreQuaternion(view.getUint32(at, true), [0, 0, 0, 0], at),
  (view, at, value) => view.setUint32(at, packQuaternion(checkLength(value, 4)), true),
);
