// `in-store TYPE` applies the delta on each line to a decoder in a Vue store, and to one outside.

import assert from "node:assert/strict";

import { computed, reactive } from "@vue/reactivity";

import { DeltaDecoder, type NetDeltaType, type NetType } from "./generated/index.js";
import { exported, inputLines } from "./reflect.js";

const type = exported<NetDeltaType<object> & NetType<object>>(process.argv[2] ?? "");
const outside = new DeltaDecoder(type);
const { decoder } = reactive({ decoder: new DeltaDecoder(type) });
const shown = computed(() => type.encode(decoder.state!));
const copies = inputLines().map((line) => {
  const delta = Buffer.from(line, "hex");
  const expected = structuredClone(outside.apply(delta));
  decoder.apply(delta);
  assert.deepEqual(shown.value, type.encode(expected));
  return { copy: decoder.copy(), expected };
});
// Later deltas left each copy alone. Cloning would throw if a copy held a proxy.
for (const { copy, expected } of copies) assert.deepEqual(structuredClone(copy), expected);
console.log(copies.length);
