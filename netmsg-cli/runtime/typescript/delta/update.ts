// Writes a newly decoded state into the objects of the last one, so that the game can hold on to them.

import { identity, isUnordered } from "../codecs/maps.js";

type Fields = Record<string, unknown>;

/** Returns `old`, made equal to `fresh`. If it is not the same kind of value, it returns `fresh`. */
export function updated(old: unknown, fresh: unknown): unknown {
  if (typeof fresh !== "object" || fresh === null || typeof old !== "object" || old === null) return fresh;
  if (Array.isArray(fresh)) return Array.isArray(old) ? updatedArray(old, fresh) : fresh;
  if (fresh instanceof Map) return old instanceof Map ? updatedMap(old, fresh) : fresh;
  if (fresh instanceof Set) return fresh;
  if (!(fresh instanceof Uint8Array)) return updatedFields(old as Fields, fresh as Fields);
  if (!(old instanceof Uint8Array) || old.length !== fresh.length) return fresh;
  old.set(fresh);
  return old;
}

function updatedFields(old: Fields, fresh: Fields): Fields {
  // Another variant of an enum, or the other side of a result, gets another object.
  if (old["$kind"] !== fresh["$kind"]) return fresh;
  for (const key in fresh) {
    const held = old[key];
    const value = updated(held, fresh[key]);
    if (!Object.is(held, value)) old[key] = value;
  }
  return old;
}

function updatedArray(old: unknown[], fresh: unknown[]): unknown[] {
  const counterparts = typeof fresh[0] === "object" && isUnordered(fresh) ? matchByKey(old, fresh) : old;
  for (let index = 0; index < fresh.length; index++) {
    const item = fresh[index];
    old[index] = typeof item === "object" ? updated(counterparts[index], item) : item;
  }
  if (old.length > fresh.length) old.length = fresh.length;
  return old;
}

/** For a map that is an array of pairs, returns the old pair with the key of each new one. */
function matchByKey(old: unknown[], fresh: unknown[]): unknown[] {
  const keyOf = (entry: unknown): string => identity(Array.isArray(entry) ? entry[0] : entry);
  const byKey = new Map(old.map((entry) => [keyOf(entry), entry]));
  return fresh.map(keyOf).map((key) => {
    const entry = byKey.get(key);
    byKey.delete(key);
    return entry;
  });
}

function updatedMap(old: Map<unknown, unknown>, fresh: Map<unknown, unknown>): Map<unknown, unknown> {
  const oldKeys = old.keys();
  let hasSameKeys = old.size === fresh.size;
  fresh.forEach((value, key) => {
    hasSameKeys &&= oldKeys.next().value === key;
    fresh.set(key, updated(old.get(key), value));
  });
  // A `Map` can only add at its end, so it is filled again to have the sender's order.
  if (!hasSameKeys) old.clear();
  fresh.forEach((value, key) => old.set(key, value));
  return old;
}
