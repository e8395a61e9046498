// Types that hold other types: tuples, `Option`, `Result`, `Box` and `sized` data.

import { refuse, within } from "../errors.js";
import { ownReader, type Reader, type Run } from "../reader.js";
import { checkLength } from "./checks.js";
import type { Codec } from "./codec.js";
import { type Len, setCount } from "./lengths.js";
import { bool } from "./numbers.js";

/** Rust's `Result`. */
export type NetResult<T, E> = { $kind: "Ok"; value: T } | { $kind: "Err"; error: E };

/** Returns the fixed-size items from `first` on, and their size. */
function runFrom(items: Codec<unknown>[], first: number): [number, Run] {
  const run: Run[number][] = [];
  let total = 0;
  for (const item of items.slice(first)) {
    if (item.size === undefined) break;
    const name = String(first + run.length);
    run.push(item.hasFields ? [name, item.size, item] : [name, item.size]);
    total += item.size;
  }
  return [total, run];
}

/** A tuple, as an array. With no items it is Rust's `()`. */
export function tuple<T extends unknown[]>(...codecs: { [Index in keyof T]: Codec<T[Index]> }): Codec<T> {
  const items: Codec<unknown>[] = codecs;
  const steps = items.map((item, index) => ({ item, run: runFrom(items, index) }));
  const [size, firstRun] = runFrom(items, 0);
  return {
    size: firstRun.length === items.length ? size : undefined,
    hasFields: true,
    read(reader) {
      // An array that grows by `push` takes far more room than a tuple needs.
      const values = new Array<unknown>(steps.length);
      let index = 0;
      for (const { item, run } of steps) {
        reader.requireRun(run[0], run[1]);
        try {
          values[index] = item.read(reader);
        } catch (error) {
          throw within(error, String(index));
        }
        index++;
      }
      return values as T;
    },
    write(writer, values) {
      checkLength(values, items.length);
      items.forEach((item, index) => {
        try {
          item.write(writer, values[index]);
        } catch (error) {
          throw within(error, String(index));
        }
      });
    },
  };
}

/** An `Option`, whose `None` is `null`. */
export function option<T>(some: Codec<T>): Codec<T | null> {
  return {
    read: (reader) => (bool.read(reader) ? some.read(reader) : null),
    write(writer, value) {
      bool.write(writer, value !== null);
      if (value !== null) some.write(writer, value);
    },
  };
}

/** The value of an `Option` that is an `Option` itself, wrapped so that the two `None`s differ. */
export function wrapped<T>(inner: Codec<T>): Codec<{ value: T }> {
  return {
    read: (reader) => ({ value: inner.read(reader) }),
    write: (writer, { value }) => inner.write(writer, value),
  };
}

export function result<T, E>(ok: Codec<T>, err: Codec<E>): Codec<NetResult<T, E>> {
  return {
    read: (reader) =>
      bool.read(reader) ? { $kind: "Ok", value: ok.read(reader) } : { $kind: "Err", error: err.read(reader) },
    write(writer, outcome) {
      bool.write(writer, outcome.$kind === "Ok");
      if (outcome.$kind === "Ok") ok.write(writer, outcome.value);
      else if (outcome.$kind === "Err") err.write(writer, outcome.error);
      else refuse(outcome, 'a result, whose $kind is "Ok" or "Err"');
    },
  };
}

/** A `Box` of `memory` bytes. It adds no bytes, but counts against the limits. */
export function boxed<T>(inner: Codec<T>, memory: number): Codec<T> {
  return {
    read(reader) {
      reader.enter(memory);
      const value = inner.read(reader);
      reader.leave();
      return value;
    },
    write: (writer, value) => inner.write(writer, value),
  };
}

/** Data after its byte count. Reading skips the fields that a newer sender added. */
export function sized<T>(len: Len, inner: Codec<T>): Codec<T> {
  return {
    read(reader) {
      const { position: start, end: outerEnd } = reader;
      const size = len.read(reader);
      reader.require(size, start);
      reader.end = reader.position + size;
      const value = inner.read(reader);
      reader.position = reader.end;
      reader.end = outerEnd;
      return value;
    },
    write(writer, value) {
      const at = writer.take(len.width);
      inner.write(writer, value);
      setCount(writer, at, writer.length - at - len.width, len, Infinity, "bytes");
    },
  };
}

/** A field that older senders leave out. It then gets the value that `defaultBytes` encode. */
export function withDefault<T>(inner: Codec<T>, defaultBytes: readonly number[]): Codec<T> {
  function readDefault(outer: Reader): T {
    const reader = ownReader(defaultBytes, { maxDepth: Infinity });
    const value = inner.read(reader);
    outer.claim(reader.memory);
    return value;
  }
  return {
    read: (reader) => (reader.left() > 0 ? inner.read(reader) : readDefault(reader)),
    write: (writer, value) => inner.write(writer, value),
  };
}
