// The tags of enums.

import { Fault, refuse } from "../errors.js";
import type { Reader } from "../reader.js";
import type { Writer } from "../writer.js";
import { checkClass } from "./checks.js";
import type { Codec } from "./codec.js";

/** Throws for the tag that was just read, which took `size` bytes. */
export function unknownTag(reader: Reader, name: string, tag: number | bigint, size: number): never {
  throw new Fault("UnknownTag", `\`${name}\` has no variant with tag ${tag}`, reader.position - size);
}

/** Throws for a value that is not a variant of the enum called `name`. */
export function unknownVariant(value: unknown, name: string): never {
  return refuse(value, `a variant of \`${name}\``);
}

/** An enum with no fields, whose value is one of `tags`. */
export function enumeration<Tag extends number | bigint, const T extends Tag>(
  name: string,
  tagCodec: Codec<Tag>,
  tags: readonly T[],
): Codec<T> {
  const declared = new Set<Tag>(tags);
  return {
    size: tagCodec.size,
    read(reader) {
      const tag = tagCodec.read(reader);
      return declared.has(tag) ? (tag as T) : unknownTag(reader, name, tag, tagCodec.size ?? 0);
    },
    write: (writer, tag) => tagCodec.write(writer, declared.has(tag) ? tag : unknownVariant(tag, name)),
  };
}

/** Reads the fields of a variant that this version of a `sized` enum does not have. */
export function readUnknownFields(reader: Reader): Uint8Array {
  reader.claim(reader.left());
  return reader.borrow(reader.left(), reader.position).slice();
}

export function writeUnknownFields(writer: Writer, bytes: Uint8Array): void {
  writer.append(checkClass(bytes, "Uint8Array"));
}
