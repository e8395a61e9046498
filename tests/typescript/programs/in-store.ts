// `in-store TYPE` applies the delta on each line to a decoder in a Vue store, and to one outside.

import assert from "node:assert/strict";

import { computed, reactive } from "@vue/reactivity";

import { DeltaDecoder, type NetDeltaType } from "./generated/index.js";
import { exported, inputLines } from "./reflect.js";

const type = exported<NetDeltaType<object>>(process.argv[2] ?? "");
const outside = new DeltaDecoder(type);
const { decoder } = reactive({ decoder: new DeltaDecoder(type) });
const shown = computed(() => decoder.copy());
const copies = inputLines().map((line) => {
  const delta = Buffer.from(line, "hex");
  const expected = structuredClone(outside.apply(delta));
  decoder.apply(delta);
  return { copy: shown.value, expected };
});
// Later deltas left each copy alone. Cloning would throw if a copy held a proxy.
for (const { copy, expected } of copies) assert.deepEqual(structuredClone(copy), expected);
console.log(copies.length);
