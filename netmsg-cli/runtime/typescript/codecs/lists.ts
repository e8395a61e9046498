// Lists, arrays and bytes.

import { within } from "../errors.js";
import type { Reader } from "../reader.js";
import type { Writer } from "../writer.js";
import { checkClass, checkLength } from "./checks.js";
import type { Codec } from "./codec.js";
import { checkMax, type Len, lenVarint, writeCount } from "./lengths.js";

/** Counts the items in the rest of the frame, up to one more than `max`. */
function countToEnd(reader: Reader, item: Codec<unknown>, max: number): number {
  if (item.size) return Math.ceil(reader.left() / item.size);
  const { position, memory } = reader;
  let count = 0;
  try {
    for (; reader.left() > 0 && count <= max; count++) {
      const start = reader.position;
      item.read(reader);
      if (reader.position === start) break;
    }
  } catch (error) {
    throw within(error, count);
  }
  reader.position = position;
  reader.memory = memory;
  return count;
}

/** Reads the count of a collection, and refuses at once what cannot be there. */
export function readCount(reader: Reader, item: Codec<unknown>, len: Len, max: number): number {
  const start = reader.position;
  const count = len.width === 0 ? countToEnd(reader, item, max) : len.read(reader);
  reader.require(checkMax(count, max, "items", start) * (item.size ?? 0), start);
  return count;
}

function readItems<T>(reader: Reader, item: Codec<T>, count: number): T[] {
  const items: T[] = [];
  try {
    while (items.length < count) items.push(item.read(reader));
  } catch (error) {
    throw within(error, items.length);
  }
  return items;
}

export function writeItems<T>(writer: Writer, item: Codec<T>, items: T[]): void {
  let index = 0;
  try {
    for (; index < items.length; index++) item.write(writer, items[index] as T);
  } catch (error) {
    throw within(error, index);
  }
}

/** A list of at most `max` items, each of which counts as `itemMemory` bytes against the limit. */
export function list<T>(item: Codec<T>, itemMemory: number, len: Len, max = Infinity): Codec<T[]> {
  return {
    read(reader) {
      const count = readCount(reader, item, len, max);
      reader.enter(count * itemMemory);
      const items = readItems(reader, item, count);
      reader.leave();
      return items;
    },
    write(writer, items) {
      writeCount(writer, checkClass(items, "Array").length, len, max);
      writeItems(writer, item, items);
    },
  };
}

/** Exactly `count` items, with no count on the wire. */
export function array<T>(item: Codec<T>, count: number): Codec<T[]> {
  return {
    size: item.size === undefined ? undefined : item.size * count,
    read: (reader) => readItems(reader, item, count),
    write: (writer, items) => writeItems(writer, item, checkLength(items, count)),
  };
}

/** An array that Rust reads as one block, so that an error for missing bytes names no item. */
export function block<T>(item: Codec<T>, count: number): Codec<T[]> {
  const items = array(item, count);
  return {
    ...items,
    read(reader) {
      reader.require(items.size ?? 0, reader.position);
      return items.read(reader);
    },
  };
}

/** A list of at most `max` bytes. */
export function bytes(len: Len, max = Infinity): Codec<Uint8Array> {
  return {
    read(reader) {
      const start = reader.position;
      const count = checkMax(len.read(reader), max, "items", start);
      reader.require(count, start);
      reader.enter(count);
      reader.leave();
      return reader.borrow(count, start).slice();
    },
    write(writer, value) {
      writeCount(writer, checkClass(value, "Uint8Array").length, len, max);
      writer.append(value);
    },
  };
}

/** Exactly `size` bytes, with no count on the wire. */
export function byteArray(size: number): Codec<Uint8Array> {
  return {
    size,
    read: (reader) => reader.borrow(size, reader.position).slice(),
    write: (writer, value) => writer.append(checkLength(checkClass(value, "Uint8Array"), size)),
  };
}

/** The bytes of a `Delta<T>` field. Pass them to a `DeltaDecoder`. */
export type NetDelta<T> = Uint8Array & {
  /** Never present. It carries `T` for the type checker. */
  readonly state?: T;
};

/** A `Delta` field: a varint count, and that many bytes. */
export const delta: Codec<Uint8Array> = {
  read(reader) {
    const start = reader.position;
    const value = reader.borrow(lenVarint.read(reader), start);
    reader.claim(value.length);
    return value.slice();
  },
  write(writer, value) {
    writeCount(writer, checkClass(value, "Uint8Array").length, lenVarint, Infinity);
    writer.append(value);
  },
};
