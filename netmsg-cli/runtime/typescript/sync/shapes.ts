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
  /** The first parts, whose size is fixed, take `headSize` bytes. `tail` has the others. */
  headSize: number;
  readonly tail: Shape[];
}

export function isVarint({ form }: Shape): boolean {
  return form === VARINT || form === ZIGZAG;
}

function listOf<T>(read: () => T): T[] {
  const items = [];
  for (let left = golomb(); left--;) items.push(read());
  return items;
}

/** Reads a table, and returns the shape of the whole value. Each shape must pass `check`. */
export function readTable(check?: (shape: Shape) => boolean): Shape {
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
    headSize: 0,
    tail: [],
  }));
  const shapeAt = (id: number): Shape => shapes[id] ?? malformed("the table lacks a shape");
  for (const shape of shapes) {
    const { kind, width, ids } = shape;
    let size = 0;
    ids.map(shapeAt).forEach((part, index) => {
      shape.parts.push(part);
      // The part for all other tags has none.
      shape.variants.set(shape.tags[index], part);
      size += part.size < 0 ? Infinity : part.size;
      if (size < Infinity) shape.headSize = size;
      else shape.tail.push(part);
    });
    if (check && !check(shape)) malformed("the table has a malformed or unknown shape");
    if (kind <= ROTATION) size = isVarint(shape) ? Infinity : (width + 7) >> 3;
    else if (kind === LIST && shape.form === FIXED) size *= shape.zero;
    else if (width || (kind !== GROUP && kind !== OPAQUE)) size = Infinity;
    if (size < 2 ** 30) shape.size = size;
  }
  return shapeAt(golomb());
}

/** Whether a shape has bytes of its own, or at least two values that do. */
function hasWeight({ kind, width, form, zero, ids }: Shape): boolean {
  return width > 0 || (kind === GROUP ? ids.length > 1 : kind === LIST && form === FIXED && zero > 1);
}

function fitsKind({ kind, width, form, zero, parts: { length }, tags }: Shape): boolean {
  if (kind === FLAG || kind === ROTATION) return !form && !zero && width === (kind === FLAG ? 1 : 32);
  if (kind === CHOICE) return width > 0 && (length === tags.length || length === tags.length + 1);
  if (kind === LIST) return length === 1 || length === 2;
  return kind === NUMBER ? width > 0 : kind < OPAQUE;
}

/** Checks a shape of a server's table. Parts with no weight could be repeated or nested without end. */
export function isValid(shape: Shape): boolean {
  const { kind, width, form, parts } = shape;
  const isAllowed = (part: Shape, index: number): boolean =>
    hasWeight(part) ||
    kind === CHOICE ||
    ((kind === LIST || part.form === REST) && index > 0 && index === parts.length - 1);
  const maxWidth = kind === NUMBER && isVarint(shape) ? 64 : 32;
  return fitsKind(shape) && width <= maxWidth && form <= FIXED && parts.every(isAllowed);
}
