// Follows the baseline's moving numbers while its bytes are walked, and lists those of the new state.
//
// A number is moving if it changed in the last step, or in the one before. Each takes three places in a list:
// where it is in the state, its last step, and the Exp-Golomb order for its next miss.

import { golomb, unzigzag } from "./bits.js";

let old: readonly number[] = [];
let next = 0;
let moving: number[] = [];
/** How many syncs the new state comes after the baseline, and that after its own. */
let span = 1;
let oldSpan = 1;

/** Returns the list of the new state, which is filled while that is read. */
export function begin(baseline: readonly number[], newSpan = 1, baselineSpan = 1): number[] {
  old = baseline;
  next = 0;
  span = newSpan;
  oldSpan = baselineSpan;
  return (moving = []);
}

/** Where the baseline's moving number at this index is, or a place past the end of any state. */
function placeOf(index: number): number {
  return index < old.length ? (old[index] as number) : 0x3fff_ffff;
}

/** `miss` is the step less the step that was expected. */
export function add(at: number, step: number, miss: number): void {
  moving.push(at, step, 31 - Math.clz32(Math.abs(miss) | 1));
}

/** If the number at this place of the baseline is moving, reads its miss and returns its step. */
export function stepAt(at: number, newAt: number, width: number): number | undefined {
  if (placeOf(next) !== at) return undefined;
  const last = old[next + 1] as number;
  const miss = unzigzag(golomb(old[next + 2]));
  const step = ((((span === oldSpan ? last : (last * span) / oldSpan) | 0) + miss) << -width) >> -width;
  next += 3;
  if (last || step) add(newAt, step, miss);
  return step;
}

/** Passes all before `end`, which the new state does not have. */
export function dropUntil(end: number): void {
  while (placeOf(next) < end) next += 3;
}

/** Passes all before `end`, which have not changed. That place is `newEnd` in the new state. */
export function keepUntil(end: number, newEnd: number): void {
  for (; placeOf(next) < end; next += 3) {
    const last = old[next + 1];
    if (last) add(placeOf(next) + newEnd - end, 0, last);
  }
}

/** Whether a number between these places changed in the last step. */
export function wasChanging(start: number, end: number): boolean {
  dropUntil(start);
  let index = next;
  while (placeOf(index) < end && !old[index + 1]) index += 3;
  return placeOf(index) < end;
}

/** The new state's bytes from `start` on have moved. */
export function shiftFrom(start: number, distance: number): void {
  for (let index = moving.length - 3; (moving[index] as number) >= start; index -= 3)
    (moving[index] as number) += distance;
}
