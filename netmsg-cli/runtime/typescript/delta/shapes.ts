// The shapes that generated code builds its delta types from.

export * from "./compact.js";
export { withDelta } from "./decoder.js";
export * from "./groups.js";
export * from "./leaves.js";
export * from "./lists.js";
export * from "./maps.js";
export type { Shape } from "./shape.js";
