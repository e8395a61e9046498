// Times contenders against each other.

/** How often each contender runs. They take turns, so that a busy moment hits them all. */
const ROUNDS = 31;
const ROUND_MS = 20;
const WARM_UP_MS = 200;

/** One row of a table. Its figures are medians of the rounds. */
export interface Row {
  name: string;
  /** The first contender's time for one item. */
  nanoseconds: number;
  /** How many times as fast as the first each contender is. */
  speeds: Record<string, number>;
}

export let lastResult: unknown;

/** Keeps the engine from dropping work whose result is not used. */
export function keep(result: unknown): void {
  lastResult = result;
}

/** Returns the nanoseconds that one run takes, on average over about `durationMs`. */
function time(run: () => unknown, durationMs: number): number {
  const start = performance.now();
  let runs = 0;
  for (; performance.now() - start < durationMs; runs++) keep(run());
  return (1e6 * (performance.now() - start)) / runs;
}

function median(values: number[]): number {
  return values.sort((a, b) => a - b)[values.length >> 1]!;
}

/** Each contender handles `count` items. The first is the one that the others are compared with. */
export function race(name: string, count: number, contenders: Record<string, () => unknown>): Row {
  const runs = Object.values(contenders);
  for (const run of runs) time(run, WARM_UP_MS);
  const rounds = Array.from({ length: ROUNDS }, () => runs.map((run) => time(run, ROUND_MS)));
  const speedOf = (index: number): number => median(rounds.map((times) => times[0]! / times[index]!));
  const speeds = Object.fromEntries(Object.keys(contenders).map((contender, index) => [contender, speedOf(index)]));
  return { name, nanoseconds: median(rounds.map((times) => times[0]!)) / count, speeds };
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
