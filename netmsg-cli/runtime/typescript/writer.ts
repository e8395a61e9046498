/** The size of a new writer's buffer. */
const INITIAL_SIZE = 256;

/**
 * A buffer that grows, for encoding many messages without copying them.
 *
 * ```ts
 * writer.clear();
 * PlayerMsg.write(writer, message);
 * socket.send(writer.bytes());
 * ```
 */
export class Writer {
  /** How many bytes have been written. */
  length = 0;
  /** @internal */
  buffer: ArrayBuffer = new ArrayBuffer(INITIAL_SIZE);
  /** @internal */
  array: Uint8Array = new Uint8Array(this.buffer);
  /** @internal */
  view: DataView = new DataView(this.buffer);

  /** The size of `buffer`, which is faster to read than that of `array`. */
  private capacity = INITIAL_SIZE;

  /** Forgets what was written, and keeps the memory. */
  clear(): void {
    this.length = 0;
  }

  /** Returns a view of what was written, valid until the next write. */
  bytes(): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.buffer, 0, this.length);
  }

  /** Appends bytes as they are. */
  append(bytes: Uint8Array): void {
    const at = this.take(bytes.length);
    this.array.set(bytes, at);
  }

  /**
   * Appends room for `size` bytes, and returns where it begins. It may replace `array` and `view`.
   * @internal
   */
  take(size: number): number {
    const at = this.length;
    if (at + size > this.capacity) this.grow(at + size);
    this.length = at + size;
    return at;
  }

  private grow(needed: number): void {
    const written = this.bytes();
    const capacity = Math.max(needed, 2 * this.capacity);
    this.buffer = new ArrayBuffer(capacity);
    this.capacity = capacity;
    this.array = new Uint8Array(this.buffer);
    this.view = new DataView(this.buffer);
    this.array.set(written);
  }
}
