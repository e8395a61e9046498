// Lists, and arrays of over 16 items. They are compared by position.

import { checkMax } from "../codecs/lengths.js";
import { Fault, within } from "../errors.js";
import type { BitReader } from "./bits.js";
import type { Shape } from "./shape.js";

interface ListShadow {
  value: unknown[] | Uint8Array;
  readonly items: unknown[];
}

/** What tells the kinds of list apart. */
interface ListOptions {
  /** The length of an array, which is not sent, and which is no level of nesting. */
  readonly length?: number;
  /** The most items of a list. */
  readonly max?: number;
  /** The memory that one item of a list counts as. */
  readonly itemMemory?: number;
  /** Whether the value is a `Uint8Array`. */
  readonly isBytes?: boolean;
}

/** Drops the items beyond `length`. A `Uint8Array` cannot change its length, so it is replaced. */
function resize(shadow: ListShadow, length: number): void {
  const { value, items } = shadow;
  if (items.length > length) items.length = length;
  if (Array.isArray(value)) {
    if (value.length > length) value.length = length;
  } else if (value.length !== length) {
    shadow.value = new Uint8Array(length);
    shadow.value.set(value.subarray(0, length));
  }
}

export function list<T>(item: Shape<unknown>, options: ListOptions): Shape<T> {
  const { length: fixedLength, max = Infinity, itemMemory = 0, isBytes } = options;

  /** Reads the new length, and applies it. The first `kept` items are not sent in full. */
  function begin(bits: BitReader, shadow: ListShadow, kept: number): number {
    const length = fixedLength ?? checkMax(bits.count(), max, "items");
    bits.requireBits(length - kept);
    if (fixedLength === undefined) bits.enter(Math.max(length - kept, 0) * itemMemory);
    resize(shadow, length);
    return length;
  }

  /** Reads the items from `first` on in full. */
  function finish(bits: BitReader, { value, items }: ListShadow, first: number, length: number): T {
    let index = first;
    try {
      for (; index < length; index++) value[index] = item.full(bits, items, index);
    } catch (error) {
      throw within(error, index);
    }
    if (fixedLength === undefined) bits.leave();
    return value as T;
  }

  return {
    full(bits, shadows, slot) {
      const shadow = (shadows[slot] ??= { value: isBytes ? new Uint8Array() : [], items: [] }) as ListShadow;
      return finish(bits, shadow, 0, begin(bits, shadow, 0));
    },
    change(bits, shadows, slot) {
      const shadow = shadows[slot] as ListShadow;
      const length = begin(bits, shadow, shadow.items.length);
      const { value, items } = shadow;
      for (let changes = bits.count(), index = 0; changes > 0; changes--, index++) {
        index += bits.count();
        if (index >= items.length) throw new Fault("Invalid", `a change to item ${index} is past the end of the list`);
        try {
          value[index] = item.change(bits, items, index);
        } catch (error) {
          throw within(error, index);
        }
      }
      return finish(bits, shadow, items.length, length);
    },
    memory: (shadow) =>
      (shadow as ListShadow).items.reduce((sum: number, inner) => sum + itemMemory + (item.memory?.(inner) ?? 0), 0),
  };
}
