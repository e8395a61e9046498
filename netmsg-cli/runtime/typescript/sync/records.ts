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

/** Returns how much the number that is `offset` bytes ahead changes. */
function nextStep(width: number, offset: number): number {
  const newAt = patcher.position() + offset;
  let step = motion.stepAt(patcher.at + offset, newAt, width);
  if (step === undefined) {
    if (gap--) return 0;
    step = difference(width);
    motion.add(newAt, step, step);
    readGap();
  }
  return step;
}

/** Most values are numbers, so they are handled in the loop itself. */
function updateEach(shapes: Shape[]): void {
  for (const shape of shapes) {
    const { kind, width } = shape;
    if (kind === NUMBER && width <= 32) patcher.addToNumber(shape, nextStep(width, 0));
    else if (kind === GROUP) patcher.inGroup(shape, updateEach);
    else updateOther(shape);
  }
}

function updateOther(shape: Shape): void {
  const { kind } = shape;
  if (!gap--) {
    if (kind === FLAG) patcher.setNumber(shape, patcher.readNumber(shape, patcher.at) ^ 1);
    else if (kind === LIST) patcher.editList(shape);
    else patcher.replace(shape);
    readGap();
  } else if (kind === ROTATION) {
    const old = patcher.readNumber(shape, patcher.at);
    let value = old >>> 30;
    for (let index = 0; index < 3; index++)
      value = (value << 10) | (((old >> (20 - 10 * index)) + nextStep(10, index)) & 1023);
    patcher.setNumber(shape, value);
  } else if (kind === CHOICE) {
    const tag = patcher.readNumber(shape, patcher.at);
    patcher.keepUntil(patcher.numberEnd);
    patcher.enter();
    updateEach([patcher.variantOf(shape, tag)]);
    patcher.leave();
  } else {
    patcher.keepUntil(patcher.endOf(shape, patcher.at));
  }
}

export const syncLayout: patcher.Layout = {
  change(shape) {
    readGap();
    updateEach([shape]);
    if (gap >= 0) malformed("an edit is past the end");
  },
  leaf(shape) {
    const { width } = shape;
    if (width > 32) while (patcher.appendByte(bits(8)) & 0x80);
    else if (!bits(1)) patcher.appendNumber(shape, shape.zero);
    else patcher.appendNumber(shape, isVarint(shape) ? patcher.lowBits(difference(width), width) : bits(width));
  },
};
