import type { BitReader } from "./bits.js";

/**
 * Reads one type out of a delta. docs/wire-format.md defines each shape's bits.
 *
 * Every value has a *shadow*: the integers that were sent for it, and the objects that hold it. The
 * next change applies to the shadow, because a float does not always turn back into the same integer,
 * and because the game may modify the state. A value's shadow is `shadows[slot]`.
 */
export interface Shape<T> {
  /** Whether the shadow is a number, so that a map's keys are sent as differences. */
  readonly isNumber?: boolean | undefined;
  /** Whether `change` always returns the object that it returned before. */
  readonly isInPlace?: boolean;
  /** Reads a value in full. If the slot holds an earlier shadow, its objects are reused. */
  full(bits: BitReader, shadows: unknown[], slot: number): T;
  /** Reads a change to the value whose shadow is in the slot. */
  change(bits: BitReader, shadows: unknown[], slot: number): T;
  /** Returns the memory that the value's strings, boxes and collections count as. Absent if it has none. */
  memory?(shadow: unknown): number;
}
