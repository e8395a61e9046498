// Maps and sets, which refuse a repeated key.

import { Fault, within } from "../errors.js";
import type { Reader } from "../reader.js";
import { checkClass } from "./checks.js";
import type { Codec } from "./codec.js";
import { type Len, writeCount } from "./lengths.js";
import { readCount, writeItems } from "./lists.js";

/** The arrays that were read from a map or set, whose order means nothing when they are keys themselves. */
const unordered = /* @__PURE__ */ new WeakSet<object>();

export function isUnordered(items: unknown[]): boolean {
  return unordered.has(items);
}

/** Returns text that is the same for equal values, and differs for others of the same type. */
export function identity(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);
  const isList = Array.isArray(value) && !unordered.has(value);
  const items: unknown[] = Symbol.iterator in value ? [...(value as Iterable<unknown>)] : Object.entries(value);
  const parts = items.map(identity);
  if (!isList && !ArrayBuffer.isView(value)) parts.sort();
  return `[${parts.join()}]`;
}

function repeated(what: string, start?: number): Fault {
  return new Fault("Duplicate", `repeats an earlier ${what}`, start);
}

/** Reads `count` entries. `insert` returns how many distinct entries there are with the new one. */
function readEntries<T>(
  reader: Reader,
  entry: Codec<T>,
  count: number,
  what: string,
  insert: (entry: T) => number,
): void {
  let index = 0;
  try {
    for (; index < count; index++) {
      const start = reader.position;
      if (insert(entry.read(reader)) === index) throw repeated(what, start);
    }
  } catch (error) {
    throw within(error, index);
  }
}

/** How one kind of collection holds its entries. */
interface Table<Entry, Collection> {
  readonly what: "key" | "item";
  /** Returns an empty collection, and the `insert` function of `readEntries`. */
  create(): [Collection, (entry: Entry) => number];
  entries(collection: Collection): Entry[];
}

function table<T, C>(kind: Table<T, C>, entry: Codec<T>, entryMemory: number, len: Len, max: number): Codec<C> {
  return {
    read(reader) {
      const count = readCount(reader, entry, len, max);
      const [collection, insert] = kind.create();
      reader.enter(count * entryMemory);
      readEntries(reader, entry, count, kind.what, insert);
      reader.leave();
      return collection;
    },
    write(writer, collection) {
      const entries = kind.entries(collection);
      writeCount(writer, entries.length, len, max);
      writeItems(writer, entry, entries);
    },
  };
}

/** Entries in an array, told apart by the value that `keyOf` returns. */
function inArray<T>(what: "key" | "item", keyOf: (entry: T) => unknown): Table<T, T[]> {
  return {
    what,
    create() {
      const entries: T[] = [];
      const keys = new Set<string>();
      unordered.add(entries);
      const insert = (entry: T): number => {
        entries.push(entry);
        return keys.add(identity(keyOf(entry))).size;
      };
      return [entries, insert];
    },
    entries(entries) {
      const keys = new Set<string>();
      checkClass(entries, "Array").forEach((entry, index) => {
        if (keys.add(identity(keyOf(entry))).size === index) throw within(repeated(what), index);
      });
      return entries;
    },
  };
}

/** A map whose keys are primitives. */
export function map<K, V>(entry: Codec<[K, V]>, entryMemory: number, len: Len, max = Infinity): Codec<Map<K, V>> {
  const kind: Table<[K, V], Map<K, V>> = {
    what: "key",
    create() {
      const entries = new Map<K, V>();
      return [entries, ([key, value]) => entries.set(key, value).size];
    },
    entries: (entries) => [...checkClass(entries, "Map")],
  };
  return table(kind, entry, entryMemory, len, max);
}

/** A set of primitives. */
export function set<T>(item: Codec<T>, itemMemory: number, len: Len, max = Infinity): Codec<Set<T>> {
  const kind: Table<T, Set<T>> = {
    what: "item",
    create() {
      const items = new Set<T>();
      return [items, (value) => items.add(value).size];
    },
    entries: (items) => [...checkClass(items, "Set")],
  };
  return table(kind, item, itemMemory, len, max);
}

/** A map whose keys a `Map` would not compare by value, as an array of pairs. */
export function pairs<K, V>(entry: Codec<[K, V]>, entryMemory: number, len: Len, max = Infinity): Codec<[K, V][]> {
  const kind = inArray<[K, V]>("key", ([key]) => key);
  return table(kind, entry, entryMemory, len, max);
}

/** A set whose items a `Set` would not compare by value, as an array. */
export function distinct<T>(item: Codec<T>, itemMemory: number, len: Len, max = Infinity): Codec<T[]> {
  const kind = inArray<T>("item", (value) => value);
  return table(kind, item, itemMemory, len, max);
}
