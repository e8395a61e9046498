// The table of shapes, which says where the values are in an ordinary encoding. netmsg's sync format describes it.

import { golomb, malformed } from "./bits.js";

export const FLAG = 0;
export const NUMBER = 1;
export const ROTATION = 2;
export const TEXT = 3;
export const GROUP = 4;
export const CHOICE = 5;
export const LIST = 6;
export const OPAQUE = 7;

/** The forms of a number. 0 is little-endian, and the last two are counts with no bytes. */
export const BIG_ENDIAN = 1;
export const VARINT = 2;
export const ZIGZAG = 3;
export const REST = 4;
export const FIXED = 5;

/** `width`, `form` and `zero` describe the number that it begins with: its value, its count or its tag. */
export interface Shape {
  readonly kind: number;
  readonly width: number;
  readonly form: number;
  readonly zero: number;
  readonly ids: number[];
  readonly tags: number[];
  readonly parts: Shape[];
  /** A choice's parts, by their tags. */
  readonly variants: Map<number | undefined, Shape>;
  /** The size of every value in bytes, or -1 if it varies. */
  size: number;
}

export function isVarint({ form }: Shape): boolean {
  return form === VARINT || form === ZIGZAG;
}

function listOf<T>(read: () => T): T[] {
  const items = [];
  for (let left = golomb(); left--;) items.push(read());
  return items;
}

/** Reads a table, and returns the shape of the whole value. `check` is given each part of each shape. */
export function readTable(check?: (shape: Shape, part: Shape, index: number) => boolean): Shape {
  const shapes = listOf((): Shape => ({
    kind: golomb(),
    width: golomb(),
    form: golomb(),
    zero: golomb(),
    ids: listOf(golomb),
    tags: listOf(golomb),
    parts: [],
    variants: new Map(),
    size: -1,
  }));
  const shapeAt = (id: number): Shape => shapes[id] ?? malformed("the table lacks a shape");
  for (const shape of shapes) {
    const { kind, width, ids } = shape;
    let size = 0;
    ids.map(shapeAt).forEach((part, index) => {
      if (check?.(shape, part, index)) malformed("the table has an empty part");
      shape.parts.push(part);
      // The part for all other tags has none.
      shape.variants.set(shape.tags[index], part);
      size += part.size < 0 ? Infinity : part.size;
    });
    if (check && (kind > LIST || width > 64 || shape.form > FIXED)) malformed("the table has an unknown shape");
    if (kind <= ROTATION) size = isVarint(shape) ? Infinity : (width + 7) >> 3;
    else if (kind === LIST && shape.form === FIXED) size *= shape.zero;
    else if (width || (kind !== GROUP && kind !== OPAQUE)) size = Infinity;
    if (size < 2 ** 30) shape.size = size;
  }
  return shapeAt(golomb());
}

/** Finds parts of a server's table that have no bytes, and could so be repeated without end. */
export function isEmptyPart(shape: Shape, { kind, width, form, zero, ids }: Shape, index: number): boolean {
  const hasBytes = width || (kind === GROUP ? ids.length : kind === LIST && form === FIXED && zero && ids.length);
  return !hasBytes && shape.kind !== CHOICE && (!index || index < shape.ids.length - 1);
}
