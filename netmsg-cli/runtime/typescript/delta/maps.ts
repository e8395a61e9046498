// Maps. They are compared by key, and keep the order in which their entries were sent.

import { checkMax } from "../codecs/lengths.js";
import { identity } from "../codecs/maps.js";
import { Fault, within } from "../errors.js";
import type { BitReader } from "./bits.js";
import type { Shape } from "./shape.js";

/** The slots of an entry's shadows. */
const KEY = 0;
const VALUE = 1;

interface Entry {
  /** The key itself if it is a primitive, and otherwise its `identity`. */
  readonly id: unknown;
  readonly pair: [key: unknown, value: unknown];
  readonly shadows: unknown[];
}

interface MapShadow {
  readonly value: Map<unknown, unknown> | Entry["pair"][];
  entries: Entry[];
  readonly byId: Map<unknown, Entry>;
}

function entryAt(entries: Entry[], index: number): Entry {
  const entry = entries[index];
  if (!entry) throw new Fault("Invalid", "an edit is past the end of the map");
  return entry;
}

/** Replaces the contents of a map with `entries`, whose keys must be distinct. */
function refill(shadow: MapShadow, entries: Entry[]): void {
  const { value, byId } = shadow;
  shadow.entries = entries;
  byId.clear();
  if (value instanceof Map) value.clear();
  else value.length = 0;
  for (const entry of entries) append(shadow, entry);
}

function append({ value, byId }: MapShadow, entry: Entry): void {
  if (byId.has(entry.id)) throw within(new Fault("Duplicate", "repeats an earlier key"), byId.size);
  byId.set(entry.id, entry);
  if (value instanceof Map) value.set(entry.pair[KEY], entry.pair[VALUE]);
  else value.push(entry.pair);
}

/** A map of at most `max` entries. Its value is a `Map` if `hasPrimitiveKeys`, and otherwise an array of pairs. */
export function map<T>(
  keyShape: Shape<unknown>,
  valueShape: Shape<unknown>,
  entryMemory: number,
  max: number,
  hasPrimitiveKeys: boolean,
): Shape<T> {
  /** Reads the entry that follows `entries`. If the old map has its key, that value's objects are reused. */
  function readEntry(bits: BitReader, old: MapShadow, entries: Entry[]): Entry {
    try {
      bits.claim(entryMemory);
      const shadows = keyShape.isNumber ? [entries[entries.length - 1]?.shadows[KEY] ?? 0] : [];
      const key = keyShape.isNumber ? keyShape.change(bits, shadows, KEY) : keyShape.full(bits, shadows, KEY);
      const id = hasPrimitiveKeys ? key : identity(key);
      shadows[VALUE] = old.byId.get(id)?.shadows[VALUE] as never;
      return { id, pair: [key, valueShape.full(bits, shadows, VALUE)], shadows };
    } catch (error) {
      throw within(error, entries.length);
    }
  }

  function changeValue(bits: BitReader, { value }: MapShadow, { pair, shadows }: Entry, index: number): void {
    try {
      pair[VALUE] = valueShape.change(bits, shadows, VALUE);
    } catch (error) {
      throw within(error, index);
    }
    if (!valueShape.isInPlace && value instanceof Map) value.set(pair[KEY], pair[VALUE]);
  }

  function applyEdits(bits: BitReader, shadow: MapShadow): void {
    const old = shadow.entries;
    /** The new entries, as far as they stand for the first `copied` old ones. Only adding and removing copy. */
    const entries: Entry[] = [];
    const removed: Entry[] = [];
    /** How many entries come before the first new one. */
    let firstAdded = Infinity;
    let copied = 0;
    let next = 0;
    let edits = bits.count();
    bits.requireBits(edits);
    for (; edits > 0; edits--) {
      next += bits.count();
      if (!bits.flag()) {
        changeValue(bits, shadow, entryAt(old, next), entries.length + next - copied);
        next++;
        continue;
      }
      while (copied < next) entries.push(entryAt(old, copied++));
      if (bits.flag()) {
        firstAdded = Math.min(firstAdded, entries.length);
        entries.push(readEntry(bits, shadow, entries));
      } else {
        removed.push(entryAt(old, next));
        copied = ++next;
      }
    }
    if (firstAdded === Infinity && removed.length === 0) return;
    while (copied < old.length) entries.push(entryAt(old, copied++));
    checkMax(entries.length, max, "items");

    // A `Map` can only add at its end, so any other addition builds it again.
    const keptCount = old.length - removed.length;
    if (firstAdded < keptCount || !(shadow.value instanceof Map)) return refill(shadow, entries);
    for (const { id } of removed) {
      shadow.byId.delete(id);
      shadow.value.delete(id);
    }
    for (const entry of entries.slice(keptCount)) append(shadow, entry);
    shadow.entries = entries;
  }

  return {
    isInPlace: true,
    full(bits, shadows, slot) {
      shadows[slot] ??= { value: hasPrimitiveKeys ? new Map() : [], entries: [], byId: new Map() };
      const shadow = shadows[slot] as MapShadow;
      const count = checkMax(bits.count(), max, "items");
      bits.requireBits(count);
      bits.enter(0);
      const entries: Entry[] = [];
      while (entries.length < count) entries.push(readEntry(bits, shadow, entries));
      bits.leave();
      refill(shadow, entries);
      return shadow.value as T;
    },
    change(bits, shadows, slot) {
      const shadow = shadows[slot] as MapShadow;
      bits.enter(0);
      applyEdits(bits, shadow);
      bits.leave();
      return shadow.value as T;
    },
    memory: (shadow) =>
      (shadow as MapShadow).entries.reduce((sum, { shadows }) => {
        return sum + entryMemory + (keyShape.memory?.(shadows[KEY]) ?? 0) + (valueShape.memory?.(shadows[VALUE]) ?? 0);
      }, 0),
  };
}
