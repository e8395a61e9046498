// Reads a sync frame in hex from each line, and prints its state's body or an error. An empty line begins a connection.

import { readFileSync } from "node:fs";

import { NetError } from "./generated/index.js";
import { syncedStates } from "./generated/runtime/sync/states.js";

const MAX_BODY = 1 << 20;

let expand = syncedStates(MAX_BODY);
let hasFailed = false;

function answer(line: string): string {
  if (line === "") [expand, hasFailed] = [syncedStates(MAX_BODY), false];
  if (line === "" || hasFailed) return "skipped";
  try {
    const whole = expand({ hasId: true, group: 0, id: 0, spare: [], body: new Uint8Array(Buffer.from(line, "hex")) });
    return Buffer.from(whole?.body ?? []).toString("hex");
  } catch (error) {
    if (!(error instanceof NetError)) throw error;
    hasFailed = true;
    return `refused: ${error.message}`;
  }
}

console.log(readFileSync(0, "utf8").split("\n").slice(0, -1).map(answer).join("\n"));
