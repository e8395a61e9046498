// Reads the codes of synced states and of deltas. Bits fill each byte from the lowest.
//
// The position is in this module's variables, and not in an object, because a bundler can shorten their
// names. Reading never calls the game's code, so no two readers are at work at once.

import { Fault } from "../errors.js";
import { Writer } from "../writer.js";

/** A copy of the bytes, with room after them, so that a load at their end stays in bounds. */
const input = /* @__PURE__ */ new Writer();
let position = 0;
let end = 0;

export function malformed(reason: string): never {
  throw new Fault("Invalid", reason);
}

export function beginBits(bytes: Uint8Array): void {
  input.clear();
  input.append(bytes);
  input.take(4);
  position = 0;
  end = 8 * bytes.length;
}

/** Checks that only the zeros that pad the last byte are left. */
export function endBits(): void {
  if (end - position >= 8 || bits(end - position)) throw new Fault("TrailingBytes", "bits are left over");
}

/** Reads an unsigned number of up to 32 bits. */
export function bits(width: number): number {
  if (width > 24) return bits(16) + bits(width - 16) * 0x1_0000;
  const at = position;
  position += width;
  if (position > end) throw new Fault("Truncated", "the bits are cut short");
  return (input.view.getInt32(at >>> 3, true) >> (at & 7)) & ((1 << width) - 1);
}

/** Passes `count` bits, and returns the position of the first, for `bitAt`. */
export function skipBits(count: number): number {
  for (let left = count; left > 0; left -= 24) bits(Math.min(left, 24));
  return position - count;
}

export function bitAt(at: number): number {
  return (input.view.getUint8(at >>> 3) >> (at & 7)) & 1;
}

/** Reads an Exp-Golomb code. A count has the order 0. */
export function golomb(order = 0): number {
  const ahead = input.view.getInt32(position >>> 3, true) >>> (position & 7);
  const zeros = 31 - Math.clz32(ahead & -ahead);
  let width = order + zeros;
  // Most codes fit one load.
  if (ahead && zeros + width < 24) return (1 << width) - (1 << order) + (bits(zeros + 1 + width) >> (zeros + 1));
  for (width = order; width <= 32 && !bits(1);) width++;
  const value = (width < 30 ? (1 << width) - (1 << order) : 2 ** width - 2 ** order) + bits(width);
  return value < 2 ** 32 ? value : malformed("a number has over 32 bits");
}

export function unzigzag(zigzag: number): number {
  return (zigzag >>> 1) ^ -(zigzag & 1);
}

/** Reads the difference between two numbers of up to 32 bits. */
export function difference(width: number): number {
  if (width < 32) {
    const zigzag = golomb(3);
    return zigzag >>> width ? malformed("a difference is too large") : unzigzag(zigzag);
  }
  const top = bits(5);
  return unzigzag(top ? (1 << top) | bits(top) : bits(1));
}
