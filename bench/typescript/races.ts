// Runs every race, in Node or in a page, and stores the tables in `globalThis.result`. Importing the races
// checks their results; with `checkOnly` set, nothing is timed.

import { codecRaces } from "./codecs.js";
import { stateRaces } from "./deltas.js";

const tables = "checkOnly" in globalThis ? [] : [codecRaces, stateRaces];
Object.assign(globalThis, { result: JSON.stringify(tables.map((races) => races.map((race) => race()))) });
