import { Fault } from "../errors.js";
import { type NetLimits, Reader } from "../reader.js";

/** How many bits one unaligned 32-bit load is sure to hold. */
const WINDOW_BITS = 25;

/** The spare bytes that must follow a delta in its buffer, so that a load at its end stays in bounds. */
export const PADDING = 4;

// Errors are built out of line, which keeps the hot methods small enough for the engine to inline.

function cutShort(): Fault {
  return new Fault("Truncated", "the delta is cut short");
}

function tooWide(width: number): Fault {
  return new Fault("Invalid", `a number in the delta does not fit in ${width} bits`);
}

/** Returns how many zeros come before the lowest 1, or -1 if there is no 1. */
function trailingZeros(bits: number): number {
  return 31 - Math.clz32(bits & -bits);
}

/** Reads the codes of a delta. Bits fill each byte from the lowest. It inherits the depth and memory limits. */
export class BitReader extends Reader {
  /** The position of the next bit. */
  bit = 0;
  private readonly endBit: number = 0;

  constructor(buffer: ArrayBuffer, view: DataView, length: number, limits?: NetLimits) {
    super(buffer, view, length, limits);
    this.endBit = 8 * length;
  }

  bitsLeft(): number {
    return this.endBit - this.bit;
  }

  /** Moves past `count` bits, and returns where they begin. */
  skip(count: number): number {
    const at = this.bit;
    if (count > this.endBit - at) throw cutShort();
    this.bit = at + count;
    return at;
  }

  /** Returns the bits from `at` on. The lowest `WINDOW_BITS` of them are valid. */
  window(at: number): number {
    return this.view.getInt32(at >>> 3, true) >> (at & 7);
  }

  /** Returns the index of the next 1, from `index` on, in the `count` bits at `mask`; or `count` or more. */
  nextMarked(mask: number, index: number, count: number): number {
    for (let from = index; from < count; from += WINDOW_BITS) {
      const window = this.window(mask + from) & ((1 << WINDOW_BITS) - 1);
      if (window !== 0) return from + trailingZeros(window);
    }
    return count;
  }

  flag(): boolean {
    return (this.window(this.skip(1)) & 1) === 1;
  }

  /** Reads an unsigned number of up to 32 bits. */
  bits(count: number): number {
    if (count > WINDOW_BITS) return this.bits(16) + this.bits(count - 16) * 0x1_0000;
    return this.window(this.skip(count)) & ((1 << count) - 1);
  }

  bigBits(count: number): bigint {
    let value = 0n;
    for (let done = 0; done < count; done += 32) value |= BigInt(this.bits(Math.min(count - done, 32))) << BigInt(done);
    return value;
  }

  /** Reads an Exp-Golomb code of the given order. */
  expGolomb(order: number): number {
    const window = this.window(this.bit);
    const zeros = trailingZeros(window);
    const width = zeros + order;
    if (zeros < 0 || zeros + 1 + width > WINDOW_BITS) return this.longExpGolomb(order);
    this.skip(zeros + 1 + width);
    return (((window >> (zeros + 1)) & ((1 << width) - 1)) | (1 << width)) - (1 << order);
  }

  count(): number {
    return this.expGolomb(0);
  }

  small(): number {
    return this.expGolomb(3);
  }

  /** Checks a count of things that take at least one bit each. */
  requireBits(count: number): void {
    if (count > this.bitsLeft()) throw new Fault("Truncated", `needs ${count} bits, ${this.bitsLeft()} left`);
  }

  /** Reads a difference, and returns `old` plus that, as an unsigned number of `width` bits, up to 32. */
  addDifference(old: number, width: number): number {
    if (width < 32) return this.addSmallDifference(old, width);
    const top = this.bits(5);
    const zigzag = top === 0 ? this.bits(1) : (1 << top) | this.bits(top);
    return (old + ((zigzag >>> 1) ^ -(zigzag & 1))) >>> 0;
  }

  /** As `addDifference`, for a `width` below 32. */
  addSmallDifference(old: number, width: number): number {
    const zigzag = this.expGolomb(3);
    if (zigzag >>> width !== 0) throw tooWide(width);
    return (old + ((zigzag >>> 1) ^ -(zigzag & 1))) & ((1 << width) - 1);
  }

  /** As `addDifference`, for a `width` of 64 or 128. */
  addBigDifference(old: bigint, width: number): bigint {
    const top = this.bits(Math.log2(width));
    const zigzag = top === 0 ? this.bigBits(1) : (1n << BigInt(top)) | this.bigBits(top);
    return BigInt.asUintN(width, old + ((zigzag >> 1n) ^ -(zigzag & 1n)));
  }

  private longExpGolomb(order: number): number {
    let width = order;
    while (width <= 32 && !this.flag()) width++;
    const value = width > 32 ? Infinity : 2 ** width + this.bits(width) - 2 ** order;
    if (value >= 2 ** 32) throw tooWide(32);
    return value;
  }
}
