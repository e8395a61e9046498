// `deltas TYPE LIMITS` applies the delta on each line, and prints the state's ordinary bytes, or the
// error. The line "new" starts a new decoder.

import { DeltaDecoder, type NetDeltaType, type NetLimits, type NetType } from "./generated/index.js";
import { answer, exported, inputLines } from "./reflect.js";

const type = exported<NetDeltaType<unknown> & Partial<NetType<unknown>>>(process.argv[2] ?? "");
const limits = JSON.parse(process.argv[3] ?? "{}") as NetLimits;
let decoder = new DeltaDecoder(type, limits);
for (const line of inputLines()) {
  if (line === "new") {
    decoder = new DeltaDecoder(type, limits);
    continue;
  }
  const apply = (): Uint8Array => {
    const state = decoder.apply(Buffer.from(line, "hex"));
    return type.encode?.(state) ?? new Uint8Array();
  };
  console.log(answer(apply));
}
