import type { OpenManaged } from "./client/options.js";
import { NetError } from "./errors.js";
import type { NetFrame, Framing } from "./framing.js";
import type { NetLimits } from "./reader.js";
import { describeKey, type NetMessage } from "./types.js";

/**
 * The messages that one side may send, and their header. `Member` is the union of their types.
 *
 * A set holds only its members' ids, so that a bundler can drop the messages that a program never names.
 */
export interface NetSet<Member extends NetMessage = NetMessage> {
  readonly name: string;
  readonly framing: Framing;
  /** Whether the set has an `unknown` variant, so that a frame with another id is not an error. */
  readonly keepsUnknown: boolean;
  /** Only the server's set of a managed protocol has it, so other protocols bundle none of its code. */
  readonly openManaged?: OpenManaged | undefined;
  /** Returns whether a message of the set has this group and id. */
  has(key: Pick<NetFrame, "group" | "id">): boolean;
  /** Never present. It carries `Member` for the type checker. */
  readonly member?: Member;
}

/** Decodes any frame of a set into the set's union. Generated code has one for each set. */
export type NetSetDecoder<Union> = (frame: NetFrame, limits?: NetLimits) => Union;

/** `keys` are the members' groups and ids, as `describeKey` writes them. */
export function messageSet<Member extends NetMessage>(
  name: string,
  framing: Framing,
  keys: readonly string[],
  keepsUnknown: boolean,
  openManaged?: OpenManaged,
): NetSet<Member> {
  const members = new Set(keys);
  return { name, framing, keepsUnknown, openManaged, has: ({ group, id }) => members.has(describeKey(group, id)) };
}

/** Returns a frame's group and id as `describeKey` writes them, or `undefined` if its header has no id. */
export function frameKey(frame: NetFrame): string | undefined {
  return frame.hasId ? describeKey(frame.group, frame.id) : undefined;
}

/** Returns the error for a frame or message that is not in the set called `name`. */
export function unknownId(key: { hasId?: boolean; group: number; id: number }, name: string): NetError {
  if (key.hasId === false) return new NetError("MissingId", "the header has no id to choose a message by");
  return new NetError("UnknownId", `${name} has no message with id ${describeKey(key.group, key.id)}`);
}

/** Returns a frame that owns its body, for the `unknown` variant of the set called `name`. */
export function keepUnknown(frame: NetFrame, name: string): NetFrame {
  if (!frame.hasId) throw unknownId(frame, name);
  return { ...frame, body: new Uint8Array(frame.body) };
}
