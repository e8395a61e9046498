// Times contenders against each other.

/** How often each contender runs. They take turns, so that a busy moment hits them all. */
const ROUNDS = 15;
const ROUND_MS = 20;

/** One row of a table: each contender's nanoseconds for one item. */
export interface Row {
  name: string;
  times: Record<string, number>;
}

/** Keeps the engine from dropping work whose result is not used. */
export let lastResult: unknown;

/** Each contender handles `count` items. Returns the fastest round of each, the first being a warm-up. */
export function race(name: string, count: number, contenders: Record<string, () => unknown>): Row {
  const times: Row["times"] = {};
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [contender, run] of Object.entries(contenders)) {
      const start = performance.now();
      let runs = 0;
      for (; performance.now() - start < (round === 0 ? 10 * ROUND_MS : ROUND_MS); runs++) lastResult = run();
      const nanoseconds = (1e6 * (performance.now() - start)) / (runs * count);
      times[contender] = Math.min(times[contender] ?? Infinity, nanoseconds);
    }
  }
  return { name, times };
}

/** Throws unless `actual` has each property of `expected`, with the same value. */
export function assertHolds(actual: unknown, expected: unknown, place: string): void {
  if (typeof expected === "object" && expected !== null) {
    for (const [key, value] of Object.entries(expected)) {
      assertHolds((actual as Record<string, unknown>)[key], value, `${place}.${key}`);
    }
  } else if (actual !== expected) {
    throw new Error(`${place} is ${actual}, not ${expected}`);
  }
}
