// Prints the mean bytes of a tick of the game trace, without the first state, as the rows of a table.

import { floatPatches, packedPatches } from "./colyseus.js";
import { syncFrames } from "./workloads.js";

const ticks = {
  "Colyseus, floats": floatPatches.slice(1),
  "Colyseus, quantized": packedPatches.slice(1),
  "`sync`": syncFrames.slice(2).map(({ body }) => body),
};
const mean = (bodies: Uint8Array[]): number => bodies.reduce((sum, { length }) => sum + length, 0) / bodies.length;
console.log(JSON.stringify(Object.entries(ticks).map(([name, bodies]) => [name, mean(bodies).toFixed(0)])));
