// Turns the frames of a server's `sync` back into whole messages.

import { Fault, toNetError } from "../errors.js";
import type { NetFrame } from "../framing.js";
import { beginBits, bits, endBits, golomb, malformed } from "./bits.js";
import * as motion from "./motion.js";
import { patch } from "./patcher.js";
import { syncLayout } from "./records.js";
import { isValid, readTable, type Shape } from "./shapes.js";

/** The kinds of control frame that carry a table, a whole state, the changes to a state, and either with a number. */
const TABLE = 7;
const WHOLE = 8;
const CHANGES = 9;
const NUMBERED = 10;

/** How many shapes deep a state may nest. */
const MAX_DEPTH = 256;

/** The memory that a byte of a table counts as, and a place in a list of moving numbers. */
const TABLE_MEMORY = 256;
const MOTION_MEMORY = 4;

/** The table of one message, and the states that later ones may build on. The oldest comes first. */
interface Slot {
  readonly key: Pick<NetFrame, "group" | "id">;
  readonly root: Shape;
  readonly states: State[];
}

interface State {
  readonly number: number | undefined;
  readonly body: Uint8Array;
  readonly moving: number[];
  readonly span: number;
}

export function isSyncFrame([kind = 0]: Uint8Array): boolean {
  return kind >= TABLE && kind <= NUMBERED;
}

/** Returns a state's number, how far its baseline's is before that, and the body without them. */
export function numberOf(body: Uint8Array): [number: number | undefined, back: number, rest: Uint8Array] {
  const [kind, a = 0, b = 0, c = 0, d = 0, back] = body;
  if (kind !== NUMBERED || back === undefined) return [undefined, 0, body];
  return [(a | (b << 8) | (c << 16) | (d << 24)) >>> 0, back, body.subarray(6)];
}

export function slotOf(body: Uint8Array): number {
  beginBits(numberOf(body)[2].subarray(1, 10));
  return golomb();
}

function memoryOf({ body, moving }: State): number {
  return body.length + MOTION_MEMORY * moving.length;
}

/** Returns a function that takes the sync frames of one connection, and returns the whole frame of each state. */
export function syncedStates(maxBody: number, maxMemory = 64 << 20): (frame: NetFrame) => NetFrame | undefined {
  const slots = new Map<number, Slot>();
  let memory = 0;
  function claim(bytes: number): void {
    if ((memory += bytes) > maxMemory) throw new Fault("MemoryLimit", "the states are over the memory limit");
  }
  return (frame) => {
    try {
      const [number, back, rest] = numberOf(frame.body);
      beginBits(rest);
      const [kind, index] = [bits(8), golomb()];
      const slot = slots.get(index);
      if (kind === TABLE && !slot && number === undefined) {
        claim(TABLE_MEMORY * frame.body.length);
        const key = { group: bits(32) | 0, id: bits(32) | 0 };
        slots.set(index, { key, root: readTable(isValid), states: [] });
        return void endBits();
      }
      const states = slot?.states ?? [];
      const first = back ? states.findIndex((state) => state.number === ((number ?? 0) - back) >>> 0) : states.length;
      const baseline = kind === CHANGES ? states[number === undefined ? first - 1 : first] : undefined;
      const span = baseline ? golomb() + 1 : 1;
      if (!slot || first < 0 || states.length - first > 255 || (!baseline && kind !== WHOLE) || span > 255) {
        return malformed("a frame is out of turn");
      }
      for (const state of states.splice(0, first)) memory -= memoryOf(state);
      const moving = motion.begin(baseline?.moving ?? [], span, baseline?.span);
      // Patching overwrites the baseline, on which a later numbered state may build too.
      const old = back ? baseline?.body.slice() : baseline?.body;
      const state = { number, body: patch(slot.root, old, syncLayout, maxBody, MAX_DEPTH), moving, span };
      claim(memoryOf(state));
      states.push(state);
      return { ...frame, ...slot.key, body: state.body.slice() };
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
    const slot = slotOf(body);
    const count = (counts.get(slot) ?? 0) + change;
    if (count) counts.set(slot, count);
    else counts.delete(slot);
    return count;
  };
}
