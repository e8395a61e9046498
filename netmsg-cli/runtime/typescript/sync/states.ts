// Turns the frames of a server's `sync` back into whole messages.

import { Fault, toNetError } from "../errors.js";
import type { NetFrame } from "../framing.js";
import { beginBits, bits, endBits, golomb, malformed } from "./bits.js";
import * as motion from "./motion.js";
import { patch } from "./patcher.js";
import { syncLayout } from "./records.js";
import { isValid, readTable, type Shape } from "./shapes.js";

/** The kinds of control frame that carry a table, a whole state, and the changes to a state. */
export const TABLE = 7;
const WHOLE = 8;
export const CHANGES = 9;

/** How many shapes deep a state may nest. */
const MAX_DEPTH = 256;

/** The memory that a byte of a table counts as, and a place in a list of moving numbers. */
const TABLE_MEMORY = 256;
const MOTION_MEMORY = 4;

/** The last state of one message. */
interface Slot {
  readonly key: Pick<NetFrame, "group" | "id">;
  readonly root: Shape;
  body?: Uint8Array;
  moving: number[];
  span: number;
  memory: number;
}

/** Returns a function that takes the sync frames of one connection, and returns the whole frame of each state. */
export function syncedStates(maxBody: number, maxMemory = 64 << 20): (frame: NetFrame) => NetFrame | undefined {
  const slots = new Map<number, Slot>();
  let memory = 0;
  function claim(bytes: number): number {
    if ((memory += bytes) > maxMemory) throw new Fault("MemoryLimit", "the states are over the memory limit");
    return bytes;
  }
  return (frame) => {
    try {
      beginBits(frame.body);
      const [kind, index] = [bits(8), golomb()];
      const slot = slots.get(index);
      if (kind === TABLE && !slot) {
        claim(TABLE_MEMORY * frame.body.length);
        const key = { group: bits(32) | 0, id: bits(32) | 0 };
        slots.set(index, { key, root: readTable(isValid), moving: [], span: 1, memory: 0 });
        return void endBits();
      }
      const baseline = kind === CHANGES ? slot?.body : undefined;
      const span = baseline ? golomb() + 1 : 1;
      if (!slot || (!baseline && kind !== WHOLE) || span > 255) return malformed("a frame is out of turn");
      slot.moving = motion.begin(baseline ? slot.moving : [], span, slot.span);
      slot.span = span;
      slot.body = patch(slot.root, baseline, syncLayout, maxBody, MAX_DEPTH);
      slot.memory += claim(slot.body.length + MOTION_MEMORY * slot.moving.length - slot.memory);
      return { ...frame, ...slot.key, body: slot.body.slice() };
    } catch (error) {
      throw toNetError(error, "sync");
    }
  };
}

/** A state is patched but not delivered, if this many later ones of its message have arrived. */
export const MAX_WAITING = 8;

/** Returns a function that adds to the number of frames that wait for a frame's slot, and returns that number. */
export function backlogs(): (frame: NetFrame, change: number) => number {
  const counts = new Map<number, number>();
  return ({ body }, change) => {
    beginBits(body.subarray(1, 10));
    const slot = golomb();
    const count = (counts.get(slot) ?? 0) + change;
    if (count) counts.set(slot, count);
    else counts.delete(slot);
    return count;
  };
}
