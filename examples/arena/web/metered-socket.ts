let bytes = 0;
let countedSince = performance.now();

/** A WebSocket that counts the bytes of the frames that it receives, headers included. */
export class MeteredSocket extends WebSocket {
  constructor(url: string) {
    super(url);
    this.addEventListener("message", (event: MessageEvent<ArrayBuffer>) => (bytes += event.data.byteLength));
  }

  /** Returns the rate since the last call. */
  static takeBytesPerSecond(): number {
    const now = performance.now();
    const rate = (1000 * bytes) / (now - countedSince);
    [bytes, countedSince] = [0, now];
    return rate;
  }
}
