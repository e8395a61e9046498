// All that generated code calls. It may change in any release.

export * from "./codecs/checks.js";
export * from "./codecs/codec.js";
export * from "./codecs/compact.js";
export * from "./codecs/enums.js";
export * from "./codecs/lengths.js";
export * from "./codecs/lists.js";
export * from "./codecs/maps.js";
export * from "./codecs/numbers.js";
export * from "./codecs/standard.js";
export * from "./codecs/text.js";
export * from "./codecs/varint.js";
export * from "./codecs/vectors.js";
export * from "./codecs/wrappers.js";
export { type NetDeltaType, withDelta } from "./delta/decoder.js";
export { within } from "./errors.js";
export * from "./framing.js";
export { managed } from "./managed/socket.js";
export type { NetLimits, Run } from "./reader.js";
export * from "./sets.js";
export * from "./types.js";
