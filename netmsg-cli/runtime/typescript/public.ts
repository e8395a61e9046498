// All of the runtime that programs may use.

export { NetCallError } from "./client/calls.js";
export { NetClient, type NetRequestValue } from "./client/client.js";
export type {
  NetCertificateHash,
  NetClientOptions,
  NetClientState,
  NetDisconnectReason,
  NetSocket,
  NetReconnectOptions,
} from "./client/options.js";
export type { NetDelta } from "./codecs/lists.js";
export type { NetDuration, NetSocketAddr } from "./codecs/standard.js";
export type { NetVec2, NetVec3, NetVec4 } from "./codecs/vectors.js";
export type { NetResult } from "./codecs/wrappers.js";
export { DeltaDecoder, type NetDeltaType } from "./delta/decoder.js";
export { NetError, type NetErrorKind } from "./errors.js";
export { Framing } from "./framing.js";
export type { NetFrame, NetHeaderField, NetHeaderInt, NetLenCovers } from "./framing.js";
export type { NetLimits } from "./reader.js";
export type { NetSet, NetSetDecoder } from "./sets.js";
export { Splitter } from "./splitter.js";
export type { NetCallMessage, NetMessage, NetRequest, NetType, NetValue } from "./types.js";
export { Writer } from "./writer.js";
