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
  private readonly parts: readonly Part[];
  private readonly create: () => object;

  constructor(parts: readonly Part[], create: () => object) {
    this.parts = parts;
    this.create = create;
  }

  full(bits: BitReader, shadows: unknown[], slot: number): T {
    const { value, parts } = (shadows[slot] ??= { value: this.create(), parts: [] }) as GroupShadow;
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
    const mask = bits.skip(this.parts.length);
    for (let index = 0; index < this.parts.length; index++) {
      if ((bits.window(mask + index) & 1) === 0) continue;
      const part = this.parts[index] as Part;
      try {
        value[part[0]] = part[1].change(bits, parts, index);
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
export function struct<T>(parts: readonly Part[]): Shape<T> {
  // Unlike assigning, these two treat a field called `__proto__` as any other.
  const template = Object.fromEntries(parts.map(([key]) => [key, null]));
  return new Group(parts, () => ({ ...template }));
}

export function tuple<T>(...items: Shape<unknown>[]): Shape<T> {
  const parts = items.map((item, index): Part => [index, item, String(index)]);
  return new Group(parts, () => []);
}

/** An array of up to 16 items. */
export function shortArray<T>(item: Shape<unknown>, count: number, isBytes = false): Shape<T> {
  const parts = Array.from({ length: count }, (_, index): Part => [index, item]);
  return new Group(parts, () => (isBytes ? new Uint8Array(count) : []));
}

/** A shape that is built on first use, so that types can contain themselves. */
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
