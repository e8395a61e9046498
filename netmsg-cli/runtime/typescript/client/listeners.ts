/** The handlers of one event. */
export class Listeners<Args extends unknown[]> {
  /** Replaced on each change, so that a handler may add and remove handlers. */
  private entries: ((...args: Args) => void)[] = [];

  get isEmpty(): boolean {
    return this.entries.length === 0;
  }

  /** Adds a handler, and returns a function that removes it. */
  add(handler: (...args: Args) => void): () => void {
    // A function, since a store such as Vue's would wrap an object in a proxy, which `!==` tells apart.
    const entry = (...args: Args): void => handler(...args);
    this.entries = [...this.entries, entry];
    return () => {
      this.entries = this.entries.filter((other) => other !== entry);
    };
  }

  /** Runs each handler. What one throws is reported as an uncaught error, and affects no other. */
  emit(...args: Args): void {
    for (const handler of this.entries) {
      try {
        handler(...args);
      } catch (error) {
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
