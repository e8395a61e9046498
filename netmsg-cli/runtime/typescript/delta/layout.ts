// The bits of a `Delta` field. netmsg's wire format describes them.

import { bitAt, bits, difference, golomb, malformed, skipBits } from "../sync/bits.js";
import * as patcher from "../sync/patcher.js";
import {
  BIG_ENDIAN,
  CHOICE,
  FIXED,
  FLAG,
  GROUP,
  isVarint,
  LIST,
  NUMBER,
  OPAQUE,
  ROTATION,
  type Shape,
  ZIGZAG,
} from "../sync/shapes.js";

function bigBits(width: number): bigint {
  let value = 0n;
  for (let done = 0; done < width; done += 32) value |= BigInt(bits(Math.min(width - done, 32))) << BigInt(done);
  return value;
}

function unzigzag(zigzag: bigint): bigint {
  return (zigzag >> 1n) ^ -(zigzag & 1n);
}

/** Reads the difference between two numbers of 64 or 128 bits. */
function bigDifference(width: number): bigint {
  const top = bits(Math.log2(width));
  return unzigzag(top ? (1n << BigInt(top)) | bigBits(top) : bigBits(1));
}

function readBig(shape: Shape, from: number, bytes: Uint8Array): bigint {
  const digits = [...bytes.subarray(from, patcher.endOf(shape, from, bytes, bytes.length))];
  if (shape.form !== BIG_ENDIAN) digits.reverse();
  const width = isVarint(shape) ? 7 : 8;
  const value = digits.reduce((high, digit) => (high << BigInt(width)) | BigInt(digit % 2 ** width), 0n);
  return shape.form === ZIGZAG ? unzigzag(value) : value;
}

function appendBig(shape: Shape, value: bigint): void {
  const { width, form } = shape;
  if (isVarint(shape)) {
    const signed = BigInt.asIntN(width, value);
    let rest = BigInt.asUintN(width, form === ZIGZAG ? (signed << 1n) ^ (signed >> 63n) : value);
    for (; rest >= 0x80; rest >>= 7n) patcher.appendByte(Number(rest & 0x7fn) | 0x80);
    patcher.appendByte(Number(rest));
    return;
  }
  for (let done = 0; done < width; done += 8) {
    patcher.appendByte(Number((value >> BigInt(form === BIG_ENDIAN ? width - 8 - done : done)) & 0xffn));
  }
}

function leaf(shape: Shape, previous?: number): void {
  const { width } = shape;
  const { out } = patcher;
  if (shape.kind === OPAQUE) {
    const start = out.length;
    for (let left = golomb(3); left--;) patcher.appendByte(bits(8));
    // The length is not kept, so the bytes must be exactly one value, or later ones would shift.
    if (patcher.endOf(shape, start, out.array, out.length) < out.length) malformed("bytes are left over in a value");
  } else if (width <= 32) {
    patcher.appendNumber(shape, isVarint(shape) ? patcher.lowBits(difference(width), width) : bits(width));
  } else if (previous === undefined && !isVarint(shape)) {
    appendBig(shape, bigBits(width));
  } else {
    const last = previous === undefined || previous < 0 ? 0n : readBig(shape, previous, out.array);
    appendBig(shape, last + bigDifference(width));
  }
}

function skip(shape: Shape, count = 1): void {
  while (count--) patcher.keepUntil(patcher.endOf(shape, patcher.at));
}

function changeNumber(shape: Shape): void {
  const { width } = shape;
  if (width <= 32) return patcher.addToNumber(shape, difference(width));
  const old = readBig(shape, patcher.at, patcher.old);
  patcher.removeUntil(patcher.endOf(shape, patcher.at));
  appendBig(shape, old + bigDifference(width));
}

function changeComponents(rotation: Shape): void {
  const [old, mask] = [patcher.readNumber(rotation, patcher.at), bits(3)];
  let value = old >>> 30;
  for (let index = 0; index < 3; index++) {
    value = (value << 10) | (((old >> (20 - 10 * index)) + ((mask >> index) & 1 ? difference(10) : 0)) & 1023);
  }
  patcher.setNumber(rotation, value);
}

function changeParts(parts: Shape[]): void {
  let flag = skipBits(parts.length);
  for (const part of parts) {
    if (bitAt(flag++)) change(part);
    else skip(part);
  }
}

function changeOption(option: Shape): void {
  const some = option.parts[1] as Shape;
  const wasSome = patcher.readNumber(option, patcher.at);
  const isSome = wasSome ? bits(1) : 1;
  patcher.setNumber(option, isSome);
  if (wasSome && isSome) return change(some);
  patcher.removeUntil(wasSome ? patcher.endOf(some, patcher.at) : patcher.at);
  if (isSome) patcher.full(some);
}

function changeItems(list: Shape): void {
  const item = list.parts[0] as Shape;
  const [start, oldCount, size] = [
    patcher.position(),
    patcher.readCount(list, patcher.at),
    patcher.numberEnd - patcher.at,
  ];
  const count = list.form === FIXED ? oldCount : golomb();
  const common = Math.min(count, oldCount);
  let left = common;
  patcher.keepUntil(patcher.at + size);
  for (let edits = golomb(); edits--;) {
    const kept = golomb();
    if ((left -= kept + 1) < 0) malformed("an edit is past the end");
    skip(item, kept);
    change(item);
  }
  skip(item, left);
  if (count === oldCount) return;
  for (let index = common; index < oldCount; index++) patcher.removeUntil(patcher.endOf(item, patcher.at));
  patcher.removeUntil(patcher.at);
  patcher.fullItems(list, count - common, -1);
  patcher.setCount(list, start, size, count);
}

function change(shape: Shape): void {
  const { kind } = shape;
  if (kind === FLAG) patcher.setNumber(shape, patcher.readNumber(shape, patcher.at) ^ 1);
  else if (kind === NUMBER) changeNumber(shape);
  else if (kind === ROTATION && !bits(1)) changeComponents(shape);
  else if (kind === GROUP) patcher.inGroup(shape, changeParts);
  else if (kind === LIST && shape.parts.length === 2) patcher.editList(shape);
  else if (kind !== CHOICE && kind !== LIST) patcher.replace(shape);
  else {
    patcher.enter();
    (kind === CHOICE ? changeOption : changeItems)(shape);
    patcher.leave();
  }
}

export const deltaLayout: patcher.Layout = { change, leaf };
