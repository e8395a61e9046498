/**
 * The frames that the server has not acknowledged. Positions count the bytes of the game's frames, from
 * the start of the connection.
 */
export class Ledger {
  /** The position after the last frame. */
  end = 0;
  /** How far the current link has been written. A resume moves it back. */
  sent = 0;
  /** The position that the last ping asked the server to acknowledge. */
  asked = 0;
  acknowledged = 0;
  private readonly frames: Uint8Array<ArrayBuffer>[] = [];
  /** The indexes of the frames at `acknowledged` and at `sent`. */
  private first = 0;
  private next = 0;

  add(frame: Uint8Array<ArrayBuffer>): void {
    this.frames.push(frame);
    this.end += frame.length;
  }

  /** Returns the next frame to write, if there is one. */
  take(): Uint8Array<ArrayBuffer> | undefined {
    const frame = this.frames[this.next];
    if (!frame) return undefined;
    this.next++;
    this.sent += frame.length;
    return frame;
  }

  /** Frees the frames before `position`. Throws unless that is the end of a frame that was sent. */
  acknowledge(position: number): void {
    while (this.acknowledged < position && this.first < this.next) {
      this.acknowledged += this.frames[this.first++]?.length ?? 0;
    }
    if (this.acknowledged !== position) throw new Error(`the server acknowledged ${position} of ${this.sent} bytes`);
    // Removing frames only when half are free keeps the total cost linear.
    if (2 * this.first < this.frames.length) return;
    this.frames.splice(0, this.first);
    this.next -= this.first;
    this.first = 0;
  }

  /** Goes back to the position that the server has reached. */
  rewind(position: number): void {
    while (this.sent < position && this.take());
    this.acknowledge(position);
    this.next = this.first;
    this.sent = this.asked = position;
  }
}
