// The counts that go before strings, collections and `sized` data.

import { Fault } from "../errors.js";
import type { Reader } from "../reader.js";
import type { Writer } from "../writer.js";
import { readVarint, setVarint, varintSize } from "./varint.js";

/** The encoding of a count. */
export interface Len {
  /** Its name in the `len` attribute. */
  readonly name: string;
  /** The fewest bytes that it takes. */
  readonly width: number;
  /** The largest count that it can hold. */
  readonly capacity: number;
  read(reader: Reader): number;
  /** Stores a count in the `width` bytes at `at`. If it needs more, it moves the bytes after them. */
  set(writer: Writer, at: number, count: number): void;
}

/** What a count counts, for error messages. */
export type Unit = "bytes" | "items";

function negative(unsigned: number, width: number, at: number): Fault {
  return new Fault("NegativeLength", `negative length ${unsigned - 256 ** width}`, at);
}

function overMax(count: number, max: number, unit: Unit, start?: number): Fault {
  return new Fault("TooLong", `${count} ${unit}, over the max of ${max}`, start);
}

function overCapacity(count: number, len: Len, unit: Unit): Fault {
  return new Fault("TooLong", `${count} ${unit} do not fit the ${len.name} count, which holds ${len.capacity}`);
}

function fixedLen(name: string, width: 1 | 2 | 4, capacity: number, littleEndian: boolean): Len {
  return {
    name,
    width,
    capacity,
    read(reader) {
      const { view } = reader;
      const at = reader.take(width);
      const count =
        width === 4
          ? view.getUint32(at, littleEndian)
          : width === 2
            ? view.getUint16(at, littleEndian)
            : view.getUint8(at);
      if (count > capacity) throw negative(count, width, at);
      return count;
    },
    set({ view }, at, count) {
      if (width === 4) view.setUint32(at, count, littleEndian);
      else if (width === 2) view.setUint16(at, count, littleEndian);
      else view.setUint8(at, count);
    },
  };
}

/** The count plus one, as Mirror and LiteNetLib write it. 0 is their null string, and reads as empty. */
function plusOne(len: Len): Len {
  return {
    name: "u16_plus_one",
    width: len.width,
    capacity: len.capacity - 1,
    read: (reader) => Math.max(len.read(reader) - 1, 0),
    set: (writer, at, count) => len.set(writer, at, count + 1),
  };
}

export const lenU8: Len = /* @__PURE__ */ fixedLen("u8", 1, 0xff, true);
export const lenI16: Len = /* @__PURE__ */ fixedLen("i16", 2, 0x7fff, true);
export const lenU16: Len = /* @__PURE__ */ fixedLen("u16", 2, 0xffff, true);
export const lenI32: Len = /* @__PURE__ */ fixedLen("i32", 4, 0x7fff_ffff, true);
export const lenU32: Len = /* @__PURE__ */ fixedLen("u32", 4, 0xffff_ffff, true);
export const lenI16Be: Len = /* @__PURE__ */ fixedLen("i16", 2, 0x7fff, false);
export const lenU16Be: Len = /* @__PURE__ */ fixedLen("u16", 2, 0xffff, false);
export const lenI32Be: Len = /* @__PURE__ */ fixedLen("i32", 4, 0x7fff_ffff, false);
export const lenU32Be: Len = /* @__PURE__ */ fixedLen("u32", 4, 0xffff_ffff, false);
export const lenU16PlusOne: Len = /* @__PURE__ */ plusOne(lenU16);
export const lenU16PlusOneBe: Len = /* @__PURE__ */ plusOne(lenU16Be);

export const lenVarint: Len = {
  name: "varint",
  width: 1,
  capacity: 0x7fff_ffff,
  read: (reader) => readVarint(reader, 31),
  set(writer, at, count) {
    const size = varintSize(count);
    if (size > 1) {
      const end = writer.take(size - 1);
      writer.array.copyWithin(at + size, at + 1, end);
    }
    setVarint(writer, at, count);
  },
};

/** No count: the value takes the rest of the frame. */
export const lenRest: Len = {
  name: "rest",
  width: 0,
  capacity: Infinity,
  read: (reader) => reader.left(),
  set() {},
};

/** Returns `count`, which must be within a field's `max`. `start` is given when reading. */
export function checkMax(count: number, max: number, unit: Unit, start?: number): number {
  if (count > max) throw overMax(count, max, unit, start);
  return count;
}

/** Checks a count, and stores it in the room that was taken for it at `at`. */
export function setCount(writer: Writer, at: number, count: number, len: Len, max: number, unit: Unit): void {
  if (checkMax(count, max, unit) > len.capacity) throw overCapacity(count, len, unit);
  len.set(writer, at, count);
}

/** Checks and appends the count of a collection. */
export function writeCount(writer: Writer, count: number, len: Len, max: number): void {
  setCount(writer, writer.take(len.width), count, len, max, "items");
}
