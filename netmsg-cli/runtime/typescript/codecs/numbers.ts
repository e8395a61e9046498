// Numbers of fixed width, and `bool`. Generated structs read and write these inline.

import { Fault } from "../errors.js";
import {
  checkBool,
  checkFloat,
  checkI8,
  checkI16,
  checkI32,
  checkSigned,
  checkU8,
  checkU16,
  checkU32,
  checkUnsigned,
} from "./checks.js";
import { type Codec, fixed } from "./codec.js";

export const bool: Codec<boolean> = /* @__PURE__ */ fixed(
  1,
  (view, at) => view.getUint8(at) !== 0,
  (view, at, value) => view.setUint8(at, checkBool(value)),
);

export const u8: Codec<number> = /* @__PURE__ */ fixed(
  1,
  (view, at) => view.getUint8(at),
  (view, at, value) => view.setUint8(at, checkU8(value)),
);

export const i8: Codec<number> = /* @__PURE__ */ fixed(
  1,
  (view, at) => view.getInt8(at),
  (view, at, value) => view.setInt8(at, checkI8(value)),
);

export const u16: Codec<number> = /* @__PURE__ */ fixed(
  2,
  (view, at) => view.getUint16(at, true),
  (view, at, value) => view.setUint16(at, checkU16(value), true),
);

export const i16: Codec<number> = /* @__PURE__ */ fixed(
  2,
  (view, at) => view.getInt16(at, true),
  (view, at, value) => view.setInt16(at, checkI16(value), true),
);

export const u32: Codec<number> = /* @__PURE__ */ fixed(
  4,
  (view, at) => view.getUint32(at, true),
  (view, at, value) => view.setUint32(at, checkU32(value), true),
);

export const i32: Codec<number> = /* @__PURE__ */ fixed(
  4,
  (view, at) => view.getInt32(at, true),
  (view, at, value) => view.setInt32(at, checkI32(value), true),
);

export const u64: Codec<bigint> = /* @__PURE__ */ fixed(
  8,
  (view, at) => view.getBigUint64(at, true),
  (view, at, value) => view.setBigUint64(at, checkUnsigned(value, 64), true),
);

export const i64: Codec<bigint> = /* @__PURE__ */ fixed(
  8,
  (view, at) => view.getBigInt64(at, true),
  (view, at, value) => view.setBigInt64(at, checkSigned(value, 64), true),
);

export const f32: Codec<number> = /* @__PURE__ */ fixed(
  4,
  (view, at) => view.getFloat32(at, true),
  (view, at, value) => view.setFloat32(at, checkFloat(value), true),
);

export const f64: Codec<number> = /* @__PURE__ */ fixed(
  8,
  (view, at) => view.getFloat64(at, true),
  (view, at, value) => view.setFloat64(at, checkFloat(value), true),
);

function set128(view: DataView, at: number, value: bigint): void {
  view.setBigUint64(at, value, true);
  view.setBigUint64(at + 8, value >> 64n, true);
}

export const u128: Codec<bigint> = /* @__PURE__ */ fixed(
  16,
  (view, at) => view.getBigUint64(at, true) | (view.getBigUint64(at + 8, true) << 64n),
  (view, at, value) => set128(view, at, checkUnsigned(value, 128)),
);

export const i128: Codec<bigint> = /* @__PURE__ */ fixed(
  16,
  (view, at) => view.getBigUint64(at, true) | (view.getBigInt64(at + 8, true) << 64n),
  (view, at, value) => set128(view, at, checkSigned(value, 128)),
);

/** The big-endian form of a little-endian number or `char`. */
export function bigEndian<T>(codec: Codec<T>): Codec<T> {
  const size = codec.size ?? 0;
  return {
    size,
    read(reader) {
      // A reader has its own copy of the body, so the bytes can be reversed in place.
      const bytes = reader.borrow(size, reader.position).reverse();
      reader.position -= size;
      const value = codec.read(reader);
      bytes.reverse();
      return value;
    },
    write(writer, value) {
      codec.write(writer, value);
      writer.array.subarray(writer.length - size, writer.length).reverse();
    },
  };
}

/** An integer that is never zero. */
export function nonZero<T extends number | bigint>(codec: Codec<T>): Codec<T> {
  function check(value: T, start?: number): T {
    if (Number(value) === 0) throw new Fault("Invalid", "is zero, which its type does not allow", start);
    return value;
  }
  return {
    size: codec.size,
    read(reader) {
      const start = reader.position;
      return check(codec.read(reader), start);
    },
    write: (writer, value) => codec.write(writer, check(value)),
  };
}
