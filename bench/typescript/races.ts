// Runs every race, in Node or in a page, and stores the rows in `globalThis.result`. Importing the races
// checks their results; with `checkOnly` set, nothing is timed.

import { codecRaces } from "./codecs.js";
import { deltaRace } from "./deltas.js";

const races = "checkOnly" in globalThis ? [] : [...codecRaces, deltaRace];
Object.assign(globalThis, { result: JSON.stringify(races.map((race) => race())) });
