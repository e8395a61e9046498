// The values that generated code exports for each type: `PlayerMsg.encode` and the like.

import type { Codec } from "./codecs/codec.js";
import { byteCount, Fault, toNetError } from "./errors.js";
import { type NetLimits, sharedReader } from "./reader.js";
import { Writer } from "./writer.js";

/** Encodes and decodes values of type `T`. Each method throws a `NetError` for what it refuses. */
export interface NetType<T, Name extends string = string> {
  /** The type's name in the schema. */
  readonly name: Name;
  /** Returns the bytes of a value in a new array, with no header. */
  encode(value: T): Uint8Array<ArrayBuffer>;
  /** Appends the bytes of a value, with no header. After an error the writer is as it was. */
  write(writer: Writer, value: T): void;
  /** Decodes bytes that have no header. The result shares no memory with them. */
  decode(body: Uint8Array | ArrayBuffer, limits?: NetLimits): T;
}

/** A type that can be sent in a frame. */
export interface NetMessage<T = unknown, Name extends string = string> extends NetType<T, Name> {
  readonly id: number;
  /** The second code of a two-code header, or 0. */
  readonly group: number;
}

/** A message whose field `IdField` holds the id of a call: a request or a reply. */
export interface NetCallMessage<T, IdField extends string, Name extends string = string> extends NetMessage<T, Name> {
  readonly idField: IdField;
}

/** A message that the server answers with a message of type `Reply`. */
export interface NetRequest<T, IdField extends string, Reply, Name extends string = string> extends NetCallMessage<
  T,
  IdField,
  Name
> {
  /** Returns the reply's type. It is a function so that types can be declared in any order. */
  reply(): Reply;
}

/** The type of the values that a `NetType` encodes. */
export type NetValue<Type> = Type extends { decode(body: Uint8Array): infer T } ? T : never;

/** The largest buffer that `encode` keeps for its next call. */
const MAX_IDLE_SIZE = 128 << 10;
let idleWriter: Writer | undefined;

/** Returns a copy of what `write` writes. A getter in a message may call this again meanwhile. */
export function toNewArray(write: (writer: Writer) => void): Uint8Array<ArrayBuffer> {
  const writer = idleWriter ?? new Writer();
  idleWriter = undefined;
  writer.clear();
  write(writer);
  if (writer.array.length <= MAX_IDLE_SIZE) idleWriter = writer;
  return writer.array.slice(0, writer.length);
}

/** Returns a view of bytes in either of the forms that sockets and files deliver. */
export function asBytes(bytes: Uint8Array | ArrayBuffer): Uint8Array {
  return "length" in bytes ? bytes : new Uint8Array(bytes);
}

/** Returns text such as `1001`, or `2:1001` for group 2. */
export function describeKey(group: number, id: number): string {
  return group === 0 ? `${id}` : `${group}:${id}`;
}

/** `owner` stands for the type in errors. If `exact`, bytes that are left over are an error. */
export function dataType<T, const Name extends string>(
  name: Name,
  codec: Codec<T>,
  exact = true,
  owner: string = name,
): NetType<T, Name> {
  function write(writer: Writer, value: T): void {
    const start = writer.length;
    try {
      codec.write(writer, value);
    } catch (error) {
      writer.length = start;
      throw toNetError(error, owner);
    }
  }
  return {
    name,
    write,
    encode: (value) => toNewArray((writer) => write(writer, value)),
    decode(body, limits) {
      const reader = sharedReader(asBytes(body), limits);
      try {
        const value = codec.read(reader);
        if (exact && reader.left() > 0) {
          throw new Fault("TrailingBytes", `${byteCount(reader.left())} left over`, reader.position);
        }
        return value;
      } catch (error) {
        throw toNetError(error, owner);
      }
    },
  };
}

/** `header` has the id, and for a call's messages `idField` and `reply`. */
export function messageType<T, const Name extends string, const Header extends { id: number; group: number }>(
  name: Name,
  codec: Codec<T>,
  header: Header,
  exact = false,
): NetType<T, Name> & Header {
  return { ...dataType(name, codec, exact, `${name}(${describeKey(header.group, header.id)})`), ...header };
}

/** Adds an enum's variants to its type. Only they are own properties, so `Object.keys` lists them. */
export function withVariants<Type extends object, const Variants extends object>(
  type: Type,
  variants: Variants,
): Type & Variants {
  return Object.setPrototypeOf(variants, type) as Type & Variants;
}
