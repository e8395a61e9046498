// The shapes with a fixed number of parts: structs, tuples, short arrays, options and boxes.

import type { Codec } from "../codecs/codec.js";
import { within } from "../errors.js";
import { toNewArray } from "../types.js";
import type { BitReader } from "./bits.js";
import type { Shape } from "./shape.js";

/** One part of a group: its property, its shape, and its name in errors if that is another. */
export type Part = readonly [key: string | number, shape: Shape<unknown>, name?: string];

type Container = Record<string | number, unknown>;

interface GroupShadow {
  readonly value: Container;
  readonly parts: unknown[];
}

/** A value with fixed parts. A change has a bit for each part, and then the changes of the marked parts. */
class Group<T> implements Shape<T> {
  readonly isInPlace = true;
  /** Filled on first use, so that a struct can contain itself. */
  private parts: readonly Part[] = [];
  private readonly listParts: () => readonly Part[];
  private readonly create: (parts: readonly Part[]) => object;

  constructor(listParts: () => readonly Part[], create: (parts: readonly Part[]) => object) {
    this.listParts = listParts;
    this.create = create;
  }

  full(bits: BitReader, shadows: unknown[], slot: number): T {
    if (this.parts.length === 0) this.parts = this.listParts();
    const { value, parts } = (shadows[slot] ??= { value: this.create(this.parts), parts: [] }) as GroupShadow;
    this.parts.forEach(([key, shape, name], index) => {
      try {
        value[key] = shape.full(bits, parts, index);
      } catch (error) {
        throw within(error, name ?? key);
      }
    });
    return value as T;
  }

  change(bits: BitReader, shadows: unknown[], slot: number): T {
    const { value, parts } = shadows[slot] as GroupShadow;
    const count = this.parts.length;
    const mask = bits.skip(count);
    for (let index = 0; (index = bits.nextMarked(mask, index, count)) < count; index++) {
      const part = this.parts[index] as Part;
      try {
        const changed = part[1].change(bits, parts, index);
        if (!part[1].isInPlace) value[part[0]] = changed;
      } catch (error) {
        throw within(error, part[2] ?? part[0]);
      }
    }
    return value as T;
  }

  memory(shadow: unknown): number {
    const { parts } = shadow as GroupShadow;
    return this.parts.reduce((sum, [, shape], index) => sum + (shape.memory?.(parts[index]) ?? 0), 0);
  }
}

/** A struct or vector. */
export function struct<T>(listParts: () => readonly Part[]): Shape<T> {
  let template: object | undefined;
  // Unlike assigning, `fromEntries` and spreading treat a field called `__proto__` as any other.
  return new Group(listParts, (parts) => ({ ...(template ??= Object.fromEntries(parts.map(([key]) => [key, null]))) }));
}

export function tuple<T>(...items: Shape<unknown>[]): Shape<T> {
  const listParts = (): Part[] => items.map((item, index) => [index, item, String(index)]);
  return new Group(listParts, () => []);
}

/** An array of up to 16 items. */
export function shortArray<T>(item: Shape<unknown>, count: number, isBytes = false): Shape<T> {
  const listParts = (): Part[] => Array.from({ length: count }, (_, index) => [index, item]);
  return new Group(listParts, () => (isBytes ? new Uint8Array(count) : []));
}

/** A shape that is built on first use, so that it may refer to constants that are declared after it. */
export function lazy<T>(build: () => Shape<T>): Shape<T> {
  let shape: Shape<T> | undefined;
  return {
    full: (bits, shadows, slot) => (shape ??= build()).full(bits, shadows, slot),
    change: (bits, shadows, slot) => (shape as Shape<T>).change(bits, shadows, slot),
    memory: (shadow) => shape?.memory?.(shadow) ?? 0,
  };
}

/** A shape with the same bits as `inner`, whose value goes through `convert`. */
function converted<T, U>(inner: Shape<T>, convert: (value: T) => U): Shape<U> {
  return {
    full: (bits, shadows, slot) => convert(inner.full(bits, shadows, slot)),
    change: (bits, shadows, slot) => convert(inner.change(bits, shadows, slot)),
    memory: (shadow) => inner.memory?.(shadow) ?? 0,
  };
}

/** The value of an `Option` that is an `Option` itself. */
export function wrapped<T>(inner: Shape<T>): Shape<{ value: T }> {
  return converted(inner, (value) => ({ value }));
}

/** A `sized` struct with a narrow count. Encoding it checks that its bytes still fit that count. */
export function sized<T>(inner: Shape<T>, codec: Codec<T>): Shape<T> {
  return converted(inner, (value) => {
    toNewArray((writer) => codec.write(writer, value));
    return value;
  });
}

/** An `Option`. Its shadow is `null`, or an array that holds the shadow of the value. */
export function option<T>(some: Shape<T>): Shape<T | null> {
  function readSome(bits: BitReader, shadows: unknown[], slot: number): T {
    return some.full(bits, (shadows[slot] ??= []) as unknown[], 0);
  }
  return {
    full: (bits, shadows, slot) => (bits.flag() ? readSome(bits, shadows, slot) : (shadows[slot] = null)),
    change(bits, shadows, slot) {
      if (shadows[slot] === null) return readSome(bits, shadows, slot);
      return bits.flag() ? some.change(bits, shadows[slot] as unknown[], 0) : (shadows[slot] = null);
    },
    memory: (shadow) => (shadow === null ? 0 : (some.memory?.((shadow as unknown[])[0]) ?? 0)),
  };
}

/** A `Box` of `memory` bytes. */
export function boxed<T>(inner: Shape<T>, memory: number): Shape<T> {
  function read(method: "full" | "change", bits: BitReader, shadows: unknown[], slot: number): T {
    bits.enter(memory);
    const value = inner[method](bits, shadows, slot);
    bits.leave();
    return value;
  }
  return {
    isNumber: inner.isNumber,
    full: (bits, shadows, slot) => read("full", bits, shadows, slot),
    change: (bits, shadows, slot) => read("change", bits, shadows, slot),
    memory: (shadow) => memory + (inner.memory?.(shadow) ?? 0),
  };
}
