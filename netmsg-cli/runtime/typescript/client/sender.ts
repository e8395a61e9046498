import type { NetSocket } from "./options.js";
import { Timer } from "./timer.js";

/** A WebSocket has no event for sent bytes, so its count of unsent ones is checked this often within the timeout. */
const CHECKS = 10;

/** Sends on an open socket, and reports when bytes have waited for the stall timeout and none has left. */
export class Sender {
  private readonly socket: NetSocket;
  private readonly timeoutMs: number;
  private readonly onStall: () => void;
  private readonly timer = new Timer();
  private isWatching = false;
  /** The socket's unsent bytes after the latest send or check. */
  private unsent = 0;
  /** Whether bytes have left since the latest check. */
  private hasProgressed = false;

  constructor(socket: NetSocket, timeoutMs: number, onStall: () => void) {
    this.socket = socket;
    this.timeoutMs = timeoutMs;
    this.onStall = onStall;
  }

  send(frame: Uint8Array<ArrayBuffer>): void {
    // The new bytes would hide that earlier ones have left.
    this.noteProgress();
    this.socket.send(frame);
    this.unsent = this.socket.bufferedAmount;
    if (!this.isWatching) this.watch(CHECKS);
  }

  stop(): void {
    this.timer.stop();
  }

  private noteProgress(): void {
    const unsent = this.socket.bufferedAmount;
    this.hasProgressed ||= unsent < this.unsent;
    this.unsent = unsent;
  }

  /** Counts checks and not time, so that a pause of the program cannot use up the timeout. */
  private watch(checksLeft: number): void {
    this.hasProgressed = false;
    this.isWatching = this.unsent > 0;
    if (!this.isWatching) return;
    if (checksLeft === 0) return this.onStall();
    this.timer.start(this.timeoutMs / CHECKS, () => {
      this.noteProgress();
      this.watch(this.hasProgressed ? CHECKS : checksLeft - 1);
    });
  }
}
