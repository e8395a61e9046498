import { NetError } from "../errors.js";
import type { NetFrame, Framing } from "../framing.js";
import { Splitter } from "../splitter.js";
import type { NetSet } from "../sets.js";
import { FirstToOpen } from "./first-to-open.js";
import type { ManagedSocket, NetClientOptions, NetDisconnectReason, NetSocket } from "./options.js";
import { Sender } from "./sender.js";
import { inOwnTask } from "./tasks.js";
import { Timer } from "./timer.js";

/** The close code of a kick, and of a client that leaves. */
export const NORMAL_CLOSURE = 1000;

/** The close code that stands for an end without a close frame. Deno reports 0 instead. */
const ABNORMAL_CLOSURE = 1006;

/** How long a closing connection may make no progress before it is dropped. */
const CLOSE_TIMEOUT_MS = 5000;

const MAX_UNRELIABLE_BACKLOG = 65_536;

/** What a connection tells its client. Nothing follows `ended`. */
export interface ConnectionEvents {
  opened(): void;
  received(frame: NetFrame): void;
  ended(reason: NetDisconnectReason, cause?: Error, closeCode?: number): void;
}

/** One socket, with its send queue, splitter and timeouts. A client makes a new one for each attempt. */
export class Connection {
  isOpen = false;
  /** The socket again, if the protocol is managed. */
  readonly managed: ManagedSocket | undefined;
  readonly socket: ManagedSocket | FirstToOpen;
  private readonly sender: Sender;
  private readonly splitter: Splitter;
  private readonly options: NetClientOptions;
  /** The connect timeout, then the idle timeout, and last the close timeout. */
  private readonly timer = new Timer();
  /** `undefined` once the connection has ended or is closing. */
  private events: ConnectionEvents | undefined;
  /** The frames that were sent before the socket opened. */
  private waiting: Uint8Array<ArrayBuffer>[] = [];
  private waitingBytes = 0;
  private socketError: Error | undefined;
  /** Resolves the promise that `close` returned. */
  private onClosed: ((hasDelivered: boolean) => void) | undefined;

  constructor(urls: string[], set: NetSet, outgoing: Framing, options: NetClientOptions, events: ConnectionEvents) {
    const Socket = options.WebSocket ?? (globalThis as NetClientOptions).WebSocket;
    const openWebSocket = (url: string): NetSocket => {
      if (!/^ws/i.test(url))
        throw new TypeError("a URL must begin with ws://, wss:// or, on a managed protocol, https://");
      if (!Socket) throw new TypeError("there is no global WebSocket: pass one in the options, such as that of `ws`");
      return new Socket(url);
    };
    this.options = options;
    this.events = events;
    this.splitter = new Splitter(set.framing);
    this.managed = set.openManaged?.({ openWebSocket, urls, incoming: set.framing, outgoing, options });
    const socket: NetSocket = (this.socket = this.managed ?? new FirstToOpen(urls, openWebSocket));
    this.sender = new Sender(socket, options.stallTimeoutMs ?? 60_000, () => this.abort("TimedOut"));
    socket.addEventListener("open", () => inOwnTask(() => this.handleOpen()));
    socket.addEventListener("message", ({ data }) => this.handleMessage(data));
    socket.addEventListener("close", ({ code }) => inOwnTask(() => this.handleClose(code)));
    socket.addEventListener("error", ({ error }) => inOwnTask(() => this.handleError(error)));
    const timeoutMs = options.connectTimeoutMs ?? 10_000;
    this.timer.startTimeout(timeoutMs, () => {
      const cause = this.managed?.ending?.[1] ?? new NetError("TimedOut", `could not connect within ${timeoutMs} ms`);
      this.abort("ConnectFailed", cause);
    });
  }

  /** Keeps a store such as Vue's from wrapping the connection, and so the socket's internals, in proxies. */
  get [Symbol.toStringTag](): string {
    return "Connection";
  }

  get queuedBytes(): number {
    return this.waitingBytes + this.socket.bufferedAmount;
  }

  private get maxQueuedBytes(): number {
    return this.options.maxQueuedBytes ?? 16 << 20;
  }

  /** Returns false if it drops the frame, which would have to wait for a link, or behind a backlog. */
  sendUnreliable(frame: Uint8Array<ArrayBuffer>): boolean {
    const forStream = this.isOpen && (this.managed ? this.managed.routeUnreliable(frame) : [frame]);
    if (
      !forStream ||
      (forStream.length > 0 && this.queuedBytes > Math.min(MAX_UNRELIABLE_BACKLOG, this.maxQueuedBytes / 8))
    )
      return false;
    return forStream.every((part) => this.send(part));
  }

  /** Queues a frame. If that would pass the limit, it ends the connection and returns false. */
  send(frame: Uint8Array<ArrayBuffer>): boolean {
    if (this.queuedBytes + frame.length > this.maxQueuedBytes) {
      this.abort("SendQueueFull");
      return false;
    }
    if (this.isOpen) {
      this.sender.send(frame);
    } else {
      this.waiting.push(frame);
      this.waitingBytes += frame.length;
    }
    return true;
  }

  /** Sends what is queued and then closes, even if the socket has yet to open. No event follows. */
  close(): Promise<boolean> {
    this.events = undefined;
    return new Promise((resolve) => {
      this.onClosed = resolve;
      if (this.isOpen) this.beginClosing();
      else if (this.waiting.length === 0) this.abort("Requested");
    });
  }

  private beginClosing(): void {
    this.socket.close(NORMAL_CLOSURE);
    // A managed socket limits its own close, which may have to resume.
    if (this.managed) this.timer.stop();
    else this.awaitClose();
  }

  private awaitClose(): void {
    const queued = this.queuedBytes;
    this.timer.startTimeout(CLOSE_TIMEOUT_MS, () => {
      if (this.queuedBytes < queued) this.awaitClose();
      else this.abort("Requested");
    });
  }

  private handleOpen(): void {
    if (!this.events && !this.onClosed) return;
    this.isOpen = true;
    for (const frame of this.waiting) this.sender.send(frame);
    this.waiting = [];
    this.waitingBytes = 0;
    if (!this.events) return this.beginClosing();
    this.restartIdleTimeout();
    this.events.opened();
  }

  private restartIdleTimeout(): void {
    this.timer.startTimeout(this.options.idleTimeoutMs ?? Infinity, () => {
      // The resume window limits that wait.
      if (this.managed?.isResuming) this.restartIdleTimeout();
      else this.abort("TimedOut");
    });
  }

  private handleMessage(data: unknown): void {
    if (!this.events) return;
    try {
      if (typeof data === "string") throw new NetError("Invalid", "the server sent a text message");
      this.splitter.push(data as ArrayBuffer);
      for (let frame; (frame = this.splitter.next());) {
        // The splitter may reuse the body's memory before the frame's task runs.
        const copy = { ...frame, body: frame.body.slice() };
        inOwnTask(() => this.handleFrame(copy));
      }
    } catch (error) {
      inOwnTask(() => {
        if (this.events) this.abort("BrokenStream", error as NetError);
      });
    }
  }

  private handleFrame(frame: NetFrame): void {
    if (!this.events) return;
    this.restartIdleTimeout();
    let whole;
    try {
      // A few bytes can stand for a whole state, so it is expanded only when its turn has come.
      whole = this.managed ? this.managed.expand(frame) : frame;
    } catch (error) {
      return this.abort("BrokenStream", error as NetError);
    }
    if (whole) this.events.received(whole);
  }

  private handleError(error: unknown): void {
    if (error instanceof Error) this.socketError = error;
    // Node's own WebSocket sends no close event after it fails to connect.
    if (!this.isOpen) this.handleClose(ABNORMAL_CLOSURE);
  }

  private handleClose(code: number): void {
    if (this.managed?.ending) return this.end(...this.managed.ending);
    if (!this.isOpen) return this.end("ConnectFailed", this.socketError);
    if (code === ABNORMAL_CLOSURE || code === 0) return this.end("SocketFailed", this.socketError);
    try {
      this.splitter.finish();
    } catch (error) {
      return this.end("BrokenStream", error as NetError, code);
    }
    this.end("ClosedByServer", undefined, code);
  }

  /** Ends the connection without waiting for the server. */
  private abort(reason: NetDisconnectReason, cause?: Error): void {
    this.end(reason, cause);
    this.socket.terminate?.();
  }

  private end(reason: NetDisconnectReason, cause?: Error, closeCode?: number): void {
    const { events, onClosed } = this;
    this.events = this.onClosed = undefined;
    this.timer.stop();
    this.sender.stop();
    const isConfirmed = this.managed?.hasDelivered ?? (!this.isOpen || reason === "ClosedByServer");
    onClosed?.(isConfirmed && this.waiting.length === 0);
    events?.ended(reason, cause, closeCode);
  }
}
