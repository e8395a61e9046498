import { inOwnTask } from "./tasks.js";

/** The longest delay that `setTimeout` supports. It fires at once for a longer one. */
const MAX_DELAY_MS = 0x7fff_ffff;

/** How late a timer may fire before the program counts as having been paused. */
const PAUSE_MS = 100;

/** Runs one action after a delay. */
export class Timer {
  /** Cancels the pending action. */
  private cancel: (() => void) | undefined;

  /** Replaces the pending action. A delay of over 24 days, such as `Infinity`, never ends. */
  start(delayMs: number, action: () => void): void {
    this.stop();
    if (!(delayMs <= MAX_DELAY_MS)) return;
    // The action waits behind the events that have arrived, and one of those may still cancel it.
    const handle = setTimeout(() => inOwnTask(() => this.cancel === cancel && action()), delayMs);
    const cancel = (this.cancel = () => clearTimeout(handle));
  }

  /**
   * As `start`, for giving up on the server. After a pause of the program, timers run before the
   * socket is read, so a late timer waits a little more for what has arrived meanwhile.
   */
  startTimeout(delayMs: number, giveUp: () => void): void {
    const due = performance.now() + delayMs;
    this.start(delayMs, () => {
      if (performance.now() - due > PAUSE_MS) this.start(PAUSE_MS, giveUp);
      else giveUp();
    });
  }

  stop(): void {
    this.cancel?.();
    this.cancel = undefined;
  }
}
