// Reads three deltas of a `World`: a whole state, a change to it, and another whole state.

import assert from "node:assert/strict";

import { DeltaDecoder, World } from "./generated/index.js";
import { inputLines } from "./reflect.js";

const [first, change, whole] = inputLines().map((line) => Buffer.from(line, "hex")) as [Buffer, Buffer, Buffer];
const decoder = new DeltaDecoder(World);
assert.throws(() => decoder.apply(change), { kind: "WrongBaseline" });
const world = decoder.apply(first);
const entity = world.entities.get(1)!;
const { position } = entity;
const copy = decoder.copy();

// What the game does to the state is not taken for the baseline.
position[0] = 99;
assert.equal(decoder.apply(change), world);
assert.deepEqual([world.tick, position], [2, [2, 0, 0]]);
assert.throws(() => decoder.apply(change), { kind: "WrongBaseline" });
assert.equal(decoder.state, world);

assert.equal(decoder.apply(whole), world);
assert.equal(world.entities.get(1), entity);
assert.equal(entity.position, position);
assert.deepEqual(
  [[...world.entities.keys()], position],
  [
    [1, 103],
    [3, 0, 0],
  ],
);
assert.deepEqual([copy?.tick, copy?.entities.get(1)?.position], [1, [1, 0, 0]]);

assert.throws(() => decoder.apply(whole.subarray(0, -1)), { kind: "Truncated" });
assert.equal(decoder.state, undefined);
assert.equal(decoder.apply(first).tick, 1);
console.log("done");
