import type { NetSocket } from "./options.js";
import { Timer } from "./timer.js";

/** How long a URL may take before the next one is tried too. */
const NEXT_URL_AFTER_MS = 300;

type Listener = (event: never) => void;

/** Keeps one listener for each type of event, which is all that a socket's owner needs. */
export class Emitter {
  binaryType = "arraybuffer";
  private readonly listeners: Record<string, Listener> = {};

  addEventListener(type: string, listener: Listener): void {
    this.listeners[type] = listener;
  }

  protected emit(type: string, event: object): void {
    this.listeners[type]?.(event as never);
  }
}

/** Tries URLs in order, and then acts as the socket that opens first. If none does, it emits only an error. */
export class FirstToOpen<Socket extends NetSocket = NetSocket> extends Emitter implements NetSocket {
  /** Both are set once it is open. */
  url: string | undefined;
  socket: Socket | undefined;
  private readonly attempts = new Set<Socket>();
  private readonly timer = new Timer();
  private readonly urls: string[];
  private readonly open: (url: string) => Socket;
  /** Each URL that has failed, with the cause. */
  private readonly failures: [url: string, error: unknown][] = [];

  /** A URL for which `open` throws is skipped. If all are, this throws too. */
  constructor(urls: readonly string[], open: (url: string) => Socket) {
    super();
    this.urls = [...urls];
    this.open = open;
    if (!this.tryNext()) throw this.error();
  }

  get bufferedAmount(): number {
    return this.socket?.bufferedAmount ?? 0;
  }

  send(data: Uint8Array<ArrayBuffer>): void {
    this.socket?.send(data);
  }

  close(code?: number): void {
    this.socket?.close(code);
  }

  terminate(): void {
    this.giveUp();
    if (this.socket) drop(this.socket);
  }

  /** Returns whether any attempt is under way. */
  private tryNext(): boolean {
    for (let url; (url = this.urls.shift());) {
      try {
        this.watch(this.open(url), url);
        if (this.urls.length) this.timer.start(NEXT_URL_AFTER_MS, () => this.tryNext());
        break;
      } catch (error) {
        this.failures.push([url, error]);
      }
    }
    return this.attempts.size > 0;
  }

  private watch(socket: Socket, url: string): void {
    this.attempts.add(socket);
    socket.binaryType = this.binaryType;
    socket.addEventListener("open", () => {
      if (!this.attempts.delete(socket)) return;
      this.giveUp();
      [this.socket, this.url] = [socket, url];
      this.emit("open", {});
    });
    for (const type of ["message", "error", "close"]) {
      socket.addEventListener(type as "error", (event) => {
        if (socket === this.socket) return this.emit(type, event);
        // Node's own WebSocket sends an error and no close event after it fails to connect.
        if (!this.attempts.delete(socket)) return;
        this.failures.push([url, event.error]);
        if (!this.tryNext()) this.emit("error", { error: this.error() });
      });
    }
  }

  /** A query is left out, since it may hold a token. */
  private error(): unknown {
    const lines = this.failures.map(([url, error]) => `${url.split("?")[0]}: ${error ?? "failed"}`);
    return lines.length > 1 ? new Error(lines.join("; ")) : this.failures[0]?.[1];
  }

  private giveUp(): void {
    const attempts = [...this.attempts];
    this.attempts.clear();
    this.timer.stop();
    attempts.forEach(drop);
  }
}

function drop(socket: NetSocket): void {
  if (socket.terminate) socket.terminate();
  else socket.close();
}
