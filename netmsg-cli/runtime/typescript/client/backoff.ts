import type { NetReconnectOptions } from "./options.js";

/** Counts the attempts to connect again, and decides how long to wait before each. */
export class Backoff {
  /** The number of the latest attempt, counted from 1. It is 0 while the connection is known to work. */
  attempt = 0;
  private readonly options: NetReconnectOptions;

  constructor(options: boolean | NetReconnectOptions = false) {
    this.options = typeof options === "object" ? options : { maxAttempts: options ? Infinity : 0 };
  }

  /** Returns the wait before the next attempt, or `undefined` if none follows. */
  nextDelayMs(connectedForMs: number): number | undefined {
    const { firstDelayMs = 500, maxDelayMs = 30_000, maxAttempts = Infinity } = this.options;
    // A server that accepts connections and drops them at once does not reset the wait.
    if (connectedForMs >= maxDelayMs) this.attempt = 0;
    if (this.attempt >= maxAttempts) return undefined;
    const longest = Math.min(maxDelayMs, firstDelayMs * 2 ** Math.min(this.attempt++, 64));
    return (longest * (1 + Math.random())) / 2;
  }
}
