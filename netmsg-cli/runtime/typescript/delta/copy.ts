/** Returns a deep copy of a decoded value. Unlike `structuredClone`, it accepts the proxies of a store such as Vue's. */
export function deepCopy(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return Array.from(value, deepCopy);
  if (value instanceof Uint8Array) return value.slice();
  // The items of a `Set` and the keys of a `Map` are primitives.
  if (value instanceof Set) return new Set(value);
  if (value instanceof Map) return new Map(Array.from(value, ([key, item]) => [key, deepCopy(item)]));
  // Spreading comes first, so that a field called `__proto__` is assigned as any other.
  const copy: Record<string, unknown> = { ...value };
  for (const key of Object.keys(copy)) copy[key] = deepCopy(copy[key]);
  return copy;
}
