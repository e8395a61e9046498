import { NetError } from "./errors.js";
import type { NetFrame, Framing } from "./framing.js";
import { asBytes } from "./types.js";
import { Writer } from "./writer.js";

/** A buffer larger than this is released once the frames in it have been taken. */
const MAX_IDLE_SIZE = 128 << 10;

/**
 * Cuts a stream into frames, however its bytes were joined or split on the way. Its memory follows
 * the bytes that have arrived, never a length that a header claims.
 *
 * ```ts
 * splitter.push(chunk);
 * for (let frame; (frame = splitter.next()); ) handle(frame);
 * ```
 */
export class Splitter {
  private readonly framing: Framing;
  private buffer = new Writer();
  /** A view of what `buffer` holds. */
  private bytes: Uint8Array = this.buffer.bytes();
  /** Where the next frame begins. */
  private start = 0;
  private broken = false;

  constructor(framing: Framing) {
    this.framing = framing;
  }

  /** Adds a copy of the stream's next bytes. The bodies of earlier frames become invalid. */
  push(chunk: Uint8Array | ArrayBuffer): void {
    if (this.broken) return;
    // Moving the pending bytes only when more than that many were taken keeps the cost linear.
    if (2 * this.start > this.bytes.length) {
      const pending = this.bytes.subarray(this.start);
      if (this.buffer.array.length > MAX_IDLE_SIZE) this.buffer = new Writer();
      this.buffer.clear();
      this.buffer.append(pending);
      this.start = 0;
    }
    this.buffer.append(asBytes(chunk));
    this.bytes = this.buffer.bytes();
  }

  /**
   * Returns the next whole frame, or `undefined` until more bytes arrive. Throws for an invalid
   * header, and so does every later call, since nothing after that header can be trusted.
   */
  next(): NetFrame | undefined {
    // Stays set if the header throws.
    this.broken = true;
    const frame = this.framing.read(this.bytes, this.start);
    this.broken = false;
    if (frame) this.start += this.framing.headerLength + frame.body.length;
    return frame;
  }

  /** Checks that the stream may end here, and throws if its last frame is cut short. */
  finish(): void {
    for (let start = this.start; start < this.bytes.length;) {
      const left = this.bytes.length - start;
      const needed = this.framing.frameLength(this.bytes, start);
      if (needed > left) throw new NetError("Truncated", `frame cut short: ${left} of ${needed} bytes`);
      start += needed;
    }
  }
}
