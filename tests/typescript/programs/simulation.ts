// A client on a simulated clock and simulated sockets.

import type { TestContext } from "node:test";

import {
  ClientMsg,
  decodeClientMsg,
  NetClient,
  type NetClientOptions,
  type NetMessage,
  type NetSocket,
  type NetValue,
  ServerMsg,
} from "./generated/index.js";

/** What a simulated `setImmediate` has been given. It runs before `advance` or `emit` returns. */
const tasks: (() => void)[] = [];

function runTasks(): void {
  while (tasks.length > 0) tasks.shift()!();
}

/** Replaces `setTimeout`, `setImmediate` and `performance.now` for one test. */
export class Clock {
  now = 0;
  readonly timers = new Set<{ due: number; action: () => void }>();

  constructor({ mock }: TestContext) {
    mock.method(globalThis, "setImmediate", (task: () => void) => tasks.push(task));
    mock.method(performance, "now", () => this.now);
    mock.method(globalThis, "setTimeout", (action: () => void, delayMs: number) => {
      const timer = { due: this.now + delayMs, action };
      this.timers.add(timer);
      return timer;
    });
    mock.method(globalThis, "clearTimeout", (timer: never) => this.timers.delete(timer));
  }

  /** Runs the timers that are due within `ms`. To stall the program, add to `now` first. */
  advance(ms: number): void {
    const end = this.now + ms;
    for (;;) {
      const [timer] = [...this.timers].sort((a, b) => a.due - b.due);
      if (!timer || timer.due > end) break;
      this.timers.delete(timer);
      this.now = Math.max(this.now, timer.due);
      timer.action();
      runTasks();
    }
    this.now = end;
  }
}

/** A socket that the test drives as its server. */
export class FakeSocket implements NetSocket {
  binaryType = "blob";
  bufferedAmount = 0;
  readonly sent: ClientMsg[] = [];
  /** The close code, or "aborted" if there was none. */
  closedWith: number | "aborted" | undefined;
  private readonly listeners = new Map<string, (event: never) => void>();

  /** Returns a class whose every instance is this socket. */
  asClass(): new () => NetSocket {
    return new Proxy(FakeSocket, { construct: () => this });
  }

  addEventListener(type: string, listener: (event: never) => void): void {
    this.listeners.set(type, listener);
  }

  send(data: Uint8Array): void {
    this.sent.push(decodeClientMsg(ClientMsg.framing.read(data)!));
  }

  close(code?: number): void {
    this.closedWith ??= code ?? "aborted";
  }

  emit(type: "open" | "message" | "close" | "error", event: object = {}): void {
    this.listeners.get(type)?.(event as never);
    runTasks();
  }

  receive<Type extends NetMessage>(type: Type, message: NetValue<Type>): void {
    this.receiveBytes(ServerMsg.framing.encode(type, message));
  }

  receiveBytes(...chunks: Uint8Array[]): void {
    this.emit("message", { data: Uint8Array.from(chunks.flatMap((chunk) => [...chunk])).buffer });
  }
}

/** Returns a client that has begun to connect, with a log of its events. */
export function simulate(context: TestContext, options: NetClientOptions = {}) {
  const clock = new Clock(context);
  const sockets: FakeSocket[] = [];
  class WebSocket extends FakeSocket {
    constructor() {
      super();
      sockets.push(this);
    }
  }
  const client = new NetClient(ServerMsg, ClientMsg, { ...options, WebSocket });
  const log: string[] = [];
  client.onConnected(() => log.push("connected"));
  client.onDisconnected((reason) => log.push(reason));
  client.onReconnecting((attempt) => log.push(`attempt ${attempt}`));
  client.onFrameSkipped((error) => log.push(`skipped ${error.kind}`));
  client.connect("ws://127.0.0.1:1");
  return { client, clock, log, sockets, socket: sockets[0]!, latest: () => sockets.at(-1)! };
}

/** As `simulate`, with the connection open and the log empty. */
export function connected(context: TestContext, options: NetClientOptions = {}) {
  const simulation = simulate(context, options);
  simulation.socket.emit("open");
  simulation.log.length = 0;
  return simulation;
}
