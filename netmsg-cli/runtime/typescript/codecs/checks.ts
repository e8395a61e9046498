// A `DataView` silently wraps or converts what does not fit, so every value is checked first.
// Each check returns its value, and is small enough for the engine to inline.

import { refuse } from "../errors.js";

function refuseInteger(value: unknown, min: number, max: number): never {
  return refuse(value, `an integer from ${min} to ${max}`);
}

export function checkU8(value: number): number {
  return (value & 0xff) === value ? value : refuseInteger(value, 0, 0xff);
}

export function checkI8(value: number): number {
  return (value << 24) >> 24 === value ? value : refuseInteger(value, -0x80, 0x7f);
}

export function checkU16(value: number): number {
  return (value & 0xffff) === value ? value : refuseInteger(value, 0, 0xffff);
}

export function checkI16(value: number): number {
  return (value << 16) >> 16 === value ? value : refuseInteger(value, -0x8000, 0x7fff);
}

export function checkU32(value: number): number {
  return value >>> 0 === value ? value : refuseInteger(value, 0, 0xffff_ffff);
}

export function checkI32(value: number): number {
  return (value | 0) === value ? value : refuseInteger(value, -0x8000_0000, 0x7fff_ffff);
}

export function checkUnsigned(value: bigint, bits: number): bigint {
  const fits = typeof value === "bigint" && BigInt.asUintN(bits, value) === value;
  return fits ? value : refuse(value, `a bigint that fits u${bits}`);
}

export function checkSigned(value: bigint, bits: number): bigint {
  const fits = typeof value === "bigint" && BigInt.asIntN(bits, value) === value;
  return fits ? value : refuse(value, `a bigint that fits i${bits}`);
}

export function checkFloat(value: number | undefined): number {
  return typeof value === "number" ? value : refuse(value, "a number");
}

/** Returns the byte for a boolean. */
export function checkBool(value: boolean): number {
  return value === true ? 1 : value === false ? 0 : refuse(value, "a boolean");
}

/** Checks the length of a tuple, or of an array whose length is fixed. */
export function checkLength<T extends ArrayLike<unknown>>(items: T, length: number): T {
  return items?.length === length ? items : refuse(items, `an array of ${length} items`);
}

/** Checks the class of a collection. Unlike `instanceof`, it accepts objects of other windows. */
export function checkClass<T>(value: T, name: "Array" | "Map" | "Set" | "Uint8Array"): T {
  const tag = Array.isArray(value) ? "Array" : (value as Set<unknown> | undefined)?.[Symbol.toStringTag];
  return tag === name ? value : refuse(value, `of class ${name}`);
}
