// The bits of a synced state: a miss for each moving number, and gaps between the other changes.

import { bits, difference, golomb, malformed } from "./bits.js";
import * as motion from "./motion.js";
import * as patcher from "./patcher.js";
import { CHOICE, FLAG, GROUP, isVarint, LIST, NUMBER, ROTATION, type Shape } from "./shapes.js";

/** How many values at rest stay before the next one changes. Negative if all the rest do. */
let gap = 0;

function readGap(): void {
  gap = bits(1) ? golomb(2) : -1;
}

/** Returns the new value of the number that is `offset` bytes ahead. */
function nextNumber(old: number, width: number, offset: number): number {
  const newAt = patcher.position() + offset;
  let step = motion.stepAt(patcher.at + offset, newAt, width);
  if (step === undefined) {
    if (gap--) return old;
    step = difference(width);
    motion.add(newAt, step, step);
    readGap();
  }
  return patcher.lowBits(old + step, width);
}

function update(shape: Shape): void {
  const { kind, width } = shape;
  if (kind === GROUP) return patcher.inGroup(shape, update);
  let value = patcher.readNumber(shape, patcher.at);
  if (kind === NUMBER && width <= 32) return patcher.setNumber(shape, nextNumber(value, width, 0));
  if (!gap--) {
    if (kind === FLAG) patcher.setNumber(shape, value ^ 1);
    else if (kind === LIST) patcher.editList(shape);
    else patcher.replace(shape);
    readGap();
  } else if (kind === ROTATION) {
    const old = value;
    value >>>= 30;
    for (let index = 0; index < 3; index++)
      value = (value << 10) | nextNumber((old >> (20 - 10 * index)) & 1023, 10, index);
    patcher.setNumber(shape, value);
  } else if (kind === CHOICE) {
    patcher.keepUntil(patcher.numberEnd);
    patcher.enter();
    update(patcher.variantOf(shape, value));
    patcher.leave();
  } else {
    patcher.keepUntil(patcher.endOf(shape, patcher.at));
  }
}

export const syncLayout: patcher.Layout = {
  change(shape) {
    readGap();
    update(shape);
    if (gap >= 0) malformed("an edit is past the end");
  },
  leaf(shape) {
    const { width } = shape;
    if (width > 32) while (patcher.appendByte(bits(8)) & 0x80);
    else if (!bits(1)) patcher.appendNumber(shape, shape.zero);
    else patcher.appendNumber(shape, isVarint(shape) ? patcher.lowBits(difference(width), width) : bits(width));
  },
};
