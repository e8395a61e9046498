import { byteCount, Fault, within } from "./errors.js";

/** The limits for decoding one message. The limit on a frame's size is part of its `Framing`. */
export interface NetLimits {
  /** How many boxes and collections deep a value may nest. Default: 100. */
  readonly maxDepth?: number;
  /** About how many bytes of memory one message may take, counted as in Rust. Default: 64 MiB. */
  readonly maxMemory?: number;
}

/** Consecutive fields of fixed size: each one's name and size, and its codec if it has fields itself. */
export type Run = readonly (readonly [name: string, size: number, inner?: { read(reader: Reader): unknown }])[];

/** The bytes of one body, the position in them, and what is left of the limits. */
export class Reader {
  readonly buffer: ArrayBuffer;
  readonly view: DataView;
  position = 0;
  /** The end of the body, or of the `sized` data being read. */
  end = 0;
  depth = 0;
  memory = 0;
  readonly maxDepth: number = 0;
  readonly maxMemory: number = 0;

  /** The body is the first `length` bytes of `buffer`, and `view` covers that buffer. */
  constructor(buffer: ArrayBuffer, view: DataView, length: number, limits?: NetLimits) {
    this.buffer = buffer;
    this.view = view;
    this.end = length;
    this.maxDepth = limits?.maxDepth ?? 100;
    this.maxMemory = limits?.maxMemory ?? 64 << 20;
  }

  /** Returns how many bytes are left. */
  left(): number {
    return this.end - this.position;
  }

  /** Checks that `size` bytes are left for the value that began at `start`. */
  require(size: number, start: number): void {
    if (size > this.end - this.position) throw this.truncated(size, start);
  }

  /** Moves past `size` bytes, and returns where they begin. `run` names the fields in them. */
  take(size: number, run?: Run): number {
    const at = this.position;
    if (size > this.end - at) this.cutShort(size, run);
    this.position = at + size;
    return at;
  }

  /** Checks that all the fields of `run` are there, before any of them is read. */
  requireRun(size: number, run: Run): void {
    if (size > this.left()) this.cutShort(size, run);
  }

  /** Returns a view of the next `size` bytes, which belong to the value that began at `start`. */
  borrow(size: number, start: number): Uint8Array {
    const at = this.position;
    this.require(size, start);
    this.position = at + size;
    return new Uint8Array(this.buffer, at, size);
  }

  /** Counts `bytes` against the memory limit, before they are allocated. */
  claim(bytes: number): void {
    this.memory += bytes;
    if (this.memory > this.maxMemory) throw this.overMemory();
  }

  /** Goes into a box or collection that takes `memory` bytes. `leave` goes out again. */
  enter(memory: number): void {
    this.claim(memory);
    if (this.depth++ >= this.maxDepth) {
      throw new Fault("DepthLimit", `nests deeper than the limit of ${this.maxDepth} levels`, this.position);
    }
  }

  leave(): void {
    this.depth--;
  }

  // Errors are built out of line, which keeps the methods above small enough for the engine to inline.

  private truncated(size: number, start: number): Fault {
    return new Fault("Truncated", `needs ${byteCount(size)}, ${this.left()} left`, start);
  }

  private overMemory(): Fault {
    const reason = `the message needs more than the memory limit of ${this.maxMemory} bytes`;
    return new Fault("MemoryLimit", reason, this.position);
  }

  /** Throws the error for the field in which the bytes end. */
  private cutShort(size: number, run: Run = []): void {
    for (const [name, fieldSize, inner] of run) {
      try {
        if (fieldSize > this.left()) inner?.read(this);
        this.take(fieldSize);
      } catch (error) {
        throw within(error, name);
      }
    }
    this.require(size, this.position);
  }
}

/** The size of the buffer that all readers share. A larger body gets a buffer of its own. */
const SHARED_SIZE = 64 << 10;
const sharedBuffer = /* @__PURE__ */ new ArrayBuffer(SHARED_SIZE);
const sharedBytes = /* @__PURE__ */ new Uint8Array(sharedBuffer);
const sharedView = /* @__PURE__ */ new DataView(sharedBuffer);

/**
 * Returns a reader of a copy of `body`, valid until the next call. Copying into a shared buffer is
 * several times as fast as creating a `DataView` for each message.
 */
export function sharedReader(body: Uint8Array, limits?: NetLimits): Reader {
  if (body.length > SHARED_SIZE) return ownReader(body, limits);
  sharedBytes.set(body);
  return new Reader(sharedBuffer, sharedView, body.length, limits);
}

/** Returns a reader that has its own copy of `body`. */
export function ownReader(body: ArrayLike<number>, limits?: NetLimits): Reader {
  const { buffer } = new Uint8Array(body);
  return new Reader(buffer, new DataView(buffer), body.length, limits);
}
