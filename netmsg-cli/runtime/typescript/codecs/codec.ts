import type { Reader } from "../reader.js";
import type { Writer } from "../writer.js";

/** Reads and writes one wire type. Both directions throw a `Fault`. */
export interface Codec<T> {
  /** The size of every value in bytes, if it is fixed. */
  readonly size?: number | undefined;
  /** Whether it is a struct or tuple, whose errors name one of its fields. */
  readonly hasFields?: boolean;
  read(reader: Reader): T;
  write(writer: Writer, value: T): void;
}

/** Returns the codec of a value of `size` bytes, from the functions that get and set it. */
export function fixed<T>(
  size: number,
  get: (view: DataView, at: number) => T,
  set: (view: DataView, at: number, value: T) => void,
): Codec<T> {
  return {
    size,
    read: (reader) => get(reader.view, reader.take(size)),
    write(writer, value) {
      const at = writer.take(size);
      set(writer.view, at, value);
    },
  };
}
