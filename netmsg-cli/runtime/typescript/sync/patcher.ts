// Turns bits, and the ordinary encoding of a baseline, into the ordinary encoding of the next state. The
// ordinary decoder then checks the values.
//
// It walks through the baseline once, and changes numbers where they are. Only a change that moves bytes copies
// the baseline to `out`, up to that point. So the new state is always `out` and then `old` from `copied` on.

import { Fault } from "../errors.js";
import { Writer } from "../writer.js";
import { bits, difference, endBits, golomb, malformed, unzigzag } from "./bits.js";
import * as motion from "./motion.js";
import {
  BIG_ENDIAN,
  CHOICE,
  FIXED,
  GROUP,
  isVarint,
  LIST,
  NUMBER,
  REST,
  ROTATION,
  type Shape,
  TEXT,
  ZIGZAG,
} from "./shapes.js";

/** What differs between the bits of a synced state and those of a delta. */
export interface Layout {
  /** Reads the change of a whole state, or of one item of a list. */
  change(shape: Shape): void;
  /** Reads a number or an opaque value in full. A map's key comes with where the entry before it begins, or -1. */
  leaf(shape: Shape, previous?: number): void;
}

export const out = /* @__PURE__ */ new Writer();
export let old: Uint8Array;
/** Where in `old` the next value begins. */
export let at = 0;
/** Where the number that was read last ends. */
export let numberEnd = 0;
/** The end of `old`, or of the `sized` data that is being walked. */
let end = 0;
let copied = 0;
let maxLength = 0;
let depthLeft = 0;
let layout: Layout;

/** Returns the next state. Without a baseline it is read in full. The baseline is overwritten. */
export function patch(
  root: Shape,
  baseline: Uint8Array | undefined,
  rules: Layout,
  length: number,
  depth: number,
): Uint8Array {
  old = baseline ?? new Uint8Array();
  at = copied = out.length = 0;
  end = old.length;
  maxLength = length;
  depthLeft = depth;
  layout = rules;
  if (baseline) rules.change(root);
  else full(root);
  endBits();
  removeUntil((at = old.length));
  checkLength();
  return out.bytes().slice();
}

function checkLength(): void {
  if (out.length > maxLength) throw new Fault("MemoryLimit", `the state is over the limit of ${maxLength} bytes`);
}

function misfit(): never {
  return malformed("the state does not fit its shapes");
}

export function enter(): void {
  if (--depthLeft < 0) throw new Fault("DepthLimit", "the state nests too deep");
}

export function leave(): void {
  depthLeft++;
}

/** Where the next value begins in the new state. */
export function position(): number {
  return out.length + at - copied;
}

/** Passes the baseline up to `to`, which stays as it is. */
export function keepUntil(to: number): void {
  at = to;
  motion.keepUntil(to, position());
}

/** Copies what has been passed, and leaves the baseline from there to `to` out of the new state. */
export function removeUntil(to: number): void {
  if (at > copied) out.append(old.subarray(copied, at));
  motion.dropUntil((at = copied = to));
}

/** Puts a value in full in place of the next one. */
export function replace(shape: Shape): void {
  removeUntil(endOf(shape, at));
  full(shape);
}

/** Returns the lowest `width` bits of a value. */
export function lowBits(value: number, width: number): number {
  return width ? (value << -width) >>> -width : 0;
}

export function readNumber(shape: Shape, from: number, bytes = old): number {
  const { width, form } = shape;
  let value = 0;
  if (isVarint(shape)) {
    for (let shift = 0, byte = 0x80; byte & 0x80; shift += 7)
      value |= ((byte = bytes[from++] as number) & 0x7f) << shift;
  } else {
    for (let shift = 0; shift < width; shift += 8) {
      const byte = bytes[from++] as number;
      value = form === BIG_ENDIAN ? (value << 8) | byte : value | (byte << shift);
    }
  }
  numberEnd = from;
  return lowBits(form === ZIGZAG ? unzigzag(value) : value, width);
}

function writeNumber({ width, form }: Shape, value: number, bytes: Uint8Array, from: number): void {
  const last = (width - 1) >> 3;
  for (let index = 0; index <= last; index++)
    bytes[from + (form === BIG_ENDIAN ? last - index : index)] = value >> (8 * index);
}

export function appendByte(byte: number): number {
  const index = out.take(1);
  return (out.array[index] = byte);
}

export function appendNumber(shape: Shape, value: number): void {
  const { width } = shape;
  if (!isVarint(shape)) {
    const start = out.take((width + 7) >> 3);
    return writeNumber(shape, value, out.array, start);
  }
  if (shape.form === ZIGZAG) value = lowBits((value << 1) ^ ((value << -width) >> 31), width);
  for (; value >= 0x80; value >>>= 7) appendByte(value | 0x80);
  appendByte(value);
}

/** Puts a value in place of the number that was just read. */
export function setNumber(shape: Shape, value: number): void {
  if (!isVarint(shape)) {
    writeNumber(shape, value, old, at);
    at = numberEnd;
  } else {
    removeUntil(numberEnd);
    appendNumber(shape, value);
  }
}

/** Adds to the next number, which has up to 32 bits. */
export function addToNumber(shape: Shape, step: number): void {
  if (step) setNumber(shape, lowBits(readNumber(shape, at) + step, shape.width));
  else at = endOf(shape, at);
}

/** Returns the count that a shape begins with. It ends at `numberEnd`. */
export function readCount(shape: Shape, from: number, bytes = old, limit = end): number {
  const { form, zero } = shape;
  const held = readNumber(shape, from, bytes);
  if (form !== REST) return form === FIXED ? zero : Math.max(held - zero, 0);
  if (shape.kind !== LIST) return limit - numberEnd;
  const start = numberEnd;
  let count = 0;
  for (let next = start; next < limit; count++) next = partsEnd(shape, next, bytes, limit);
  numberEnd = start;
  return count;
}

function appendCount(shape: Shape, count: number): void {
  const { width, form, zero } = shape;
  const held = form < REST ? count + zero : form === FIXED ? count - zero : 0;
  if (lowBits(held, width) !== held) throw new Fault("TooLong", `a count of ${count} does not fit its type`);
  appendNumber(shape, held);
}

/** Corrects the count that takes `size` bytes from `start` in the new state. */
export function setCount(shape: Shape, start: number, size: number, count: number): void {
  removeUntil(at);
  const { length } = out;
  appendCount(shape, count);
  const bytes = out.array.slice(length, out.length);
  const growth = bytes.length - size;
  if (growth) {
    out.array.copyWithin(start + bytes.length, start + size, length);
    motion.shiftFrom(start + size, growth);
  }
  out.array.set(bytes, start);
  out.length = length + growth;
}

/** Returns where the value that begins at `from` ends. */
export function endOf(shape: Shape, from: number, bytes = old, limit = end): number {
  let to = from + shape.size;
  if (shape.kind === TEXT) to = readCount(shape, from, bytes, limit) + numberEnd;
  else if (shape.size < 0) to = varyingEnd(shape, from, bytes, limit);
  return to <= limit ? to : misfit();
}

function partsEnd({ headSize, tail }: Shape, from: number, bytes: Uint8Array, limit: number): number {
  from += headSize;
  for (const part of tail) from = endOf(part, from, bytes, limit);
  return from <= limit ? from : misfit();
}

function varyingEnd(shape: Shape, from: number, bytes: Uint8Array, limit: number): number {
  const { kind } = shape;
  const value = kind === CHOICE ? readNumber(shape, from, bytes) : readCount(shape, from, bytes, limit);
  from = numberEnd;
  if (kind <= ROTATION) return from;
  if (kind === GROUP && shape.width) return from + value;
  enter();
  if (kind === CHOICE) from = endOf(variantOf(shape, value), from, bytes, limit);
  else for (let left = kind === LIST ? value : 1; left--;) from = partsEnd(shape, from, bytes, limit);
  leave();
  return from;
}

export function variantOf({ variants }: Shape, tag: number): Shape {
  return variants.get(tag) ?? variants.get(undefined) ?? misfit();
}

/** Calls `visit` with a group's parts, and corrects the count of `sized` data. */
export function inGroup(group: Shape, visit: (parts: Shape[]) => void): void {
  enter();
  if (group.width) {
    const [outerEnd, start, length, size] = [end, position(), readCount(group, at), numberEnd - at];
    at += size;
    end = Math.min(at + length, end);
    visit(group.parts);
    end = outerEnd;
    const newLength = position() - start - size;
    if (newLength !== length) setCount(group, start, size, newLength);
  } else {
    visit(group.parts);
  }
  leave();
}

/** Reads a value in full, and appends it. */
export function full(shape: Shape): void {
  const { kind, width, parts } = shape;
  const start = out.length;
  checkLength();
  enter();
  if (kind === NUMBER || kind > LIST) {
    layout.leaf(shape);
  } else if (kind <= ROTATION) {
    appendNumber(shape, bits(width));
  } else if (kind === GROUP) {
    if (width) appendCount(shape, 0);
    const size = out.length - start;
    for (const part of parts) full(part);
    if (width) setCount(shape, start, size, out.length - start - size);
  } else if (kind === CHOICE) {
    const variant = bits(32 - Math.clz32(parts.length - 1));
    appendNumber(shape, shape.tags[variant] ?? bits(width));
    full(parts[variant] ?? misfit());
  } else {
    const count = kind === TEXT ? golomb(3) : shape.form === FIXED ? shape.zero : golomb();
    appendCount(shape, count);
    if (kind === LIST) fullItems(shape, count, -1);
    else for (let left = count; left--;) appendByte(bits(8));
  }
  leave();
}

/** `previous` is where in the new state the item before these begins, or -1. */
export function fullItems({ parts }: Shape, count: number, previous: number): void {
  const [first = misfit(), value] = parts;
  while (count--) {
    const start = out.length;
    if (!value || first.kind !== NUMBER) full(first);
    else if (first.width > 32) layout.leaf(first, previous);
    else {
      const last = previous < 0 ? 0 : readNumber(first, previous, out.array);
      appendNumber(first, lowBits(last + difference(first.width), first.width));
    }
    if (value) full(value);
    previous = start;
  }
}

/** Applies the edits of a list or map. */
export function editList(list: Shape): void {
  enter();
  const [first = misfit(), second] = list.parts;
  const value = second ?? first;
  const [start, oldCount, size] = [position(), readCount(list, at), numberEnd - at];
  let [left, count, previous] = [oldCount, oldCount, -1];
  /** Takes the baseline's next item, and returns where its value begins. */
  const takeItem = (): number => (left-- ? (second ? endOf(first, at) : at) : malformed("an edit is past the end"));
  /** An item changes if it did in the last step, unless it is a surprise. */
  const keepItem = (isSurprise: boolean): void => {
    const from = takeItem();
    const to = endOf(value, from);
    previous = position();
    if (motion.wasChanging(at, to) === isSurprise) return keepUntil(to);
    at = from;
    layout.change(value);
  };
  at += size;
  for (let edits = golomb(); edits--;) {
    for (let kept = golomb(); kept--;) keepItem(false);
    if (!bits(1)) {
      keepItem(true);
    } else if (bits(1)) {
      const before = previous;
      removeUntil(at);
      previous = out.length;
      fullItems(list, 1, before);
      count++;
    } else {
      removeUntil(endOf(value, takeItem()));
      count--;
    }
  }
  while (left) keepItem(false);
  if (count !== oldCount) setCount(list, start, size, count);
  leave();
}
