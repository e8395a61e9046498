import type { NetError } from "../errors.js";
import type { NetFrame } from "../framing.js";
import { type NetSet, type NetSetDecoder, unknownId } from "../sets.js";
import type { NetMessage, NetValue } from "../types.js";
import { Backoff } from "./backoff.js";
import { type AnyRequest, Calls, NetCallError } from "./calls.js";
import { Connection, NORMAL_CLOSURE } from "./connection.js";
import { Listeners } from "./listeners.js";
import type { NetClientOptions, NetClientState, NetDisconnectReason } from "./options.js";
import { Router } from "./router.js";
import { Timer } from "./timer.js";

const FINAL_REASONS: NetDisconnectReason[] = ["Requested", "Refused", "Incompatible"];

/** A message that may leave out its request id, which the client fills in. */
export type NetRequestValue<Type> = Type extends { idField: infer IdField extends string; reply(): unknown }
  ? Omit<NetValue<Type>, IdField> & { [Field in IdField]?: number }
  : NetValue<Type>;

/**
 * A client for WebSocket and WebTransport. `In` is the union of the message types that it receives, and `Out` of those
 * that it sends. Each `on` method returns a function that removes the handler again.
 *
 * ```ts
 * const client = new NetClient(ServerMsg, ClientMsg);
 * client.on(Chat, (chat) => console.log(chat.text));
 * client.connect("ws://127.0.0.1:8080");
 * client.send(Say, { text: "Hello" });
 * ```
 */
export class NetClient<In extends NetMessage = NetMessage, Out extends NetMessage = NetMessage> {
  private readonly incoming: NetSet<In>;
  private readonly outgoing: NetSet<Out>;
  private readonly options: NetClientOptions;
  private readonly router: Router;
  private readonly backoff: Backoff;
  private readonly calls = new Calls();
  private readonly connected = new Listeners<[]>();
  private readonly disconnected = new Listeners<[reason: NetDisconnectReason, cause: Error | undefined]>();
  private readonly reconnecting = new Listeners<[attempt: number, delayMs: number]>();
  private readonly heartbeatTimer = new Timer();
  private readonly reconnectTimer = new Timer();
  private connection: Connection | undefined;
  private currentState: NetClientState = "Disconnected";
  private lastReason: NetDisconnectReason | undefined;
  private lastCloseCode: number | null = null;
  private connectedAt = 0;
  /** Whether the latest connection has delivered all that it accepted. */
  private closed = Promise.resolve(true);
  private heartbeat: { type: NetMessage; message: unknown; intervalMs: number } | undefined;
  private nextHeartbeatAt = Infinity;

  constructor(incoming: NetSet<In>, outgoing: NetSet<Out>, options: NetClientOptions = {}) {
    this.incoming = incoming;
    this.outgoing = outgoing;
    this.options = options;
    this.router = new Router(incoming, options.limits);
    this.backoff = new Backoff(options.reconnect ?? !!incoming.openManaged);
  }

  get state(): NetClientState {
    return this.currentState;
  }

  /**
   * The WebSocket close code of the latest disconnection, or `null` if the server did not close it.
   * A netmsg server sends 1000 for a kick, and 1001 for a shutdown.
   */
  get closeCode(): number | null {
    return this.lastCloseCode;
  }

  /** The URL of the current link, if there is one. */
  get url(): string | undefined {
    return this.connection?.socket.url;
  }

  /** How many bytes wait to be sent. */
  get queuedBytes(): number {
    return this.connection?.queuedBytes ?? 0;
  }

  /** The smoothed round-trip time, or `null`. A raw protocol has it only if its heartbeat is a request. */
  get roundTripMs(): number | null {
    return this.connection?.managed?.roundTripMs ?? this.calls.roundTripMs;
  }

  /** Whether a managed connection has lost its link and is dialling again. It stays `Connected` meanwhile. */
  get isResuming(): boolean {
    return this.connection?.managed?.isResuming ?? false;
  }

  /** Handles one type of message. */
  on<Type extends In>(type: Type, handler: (message: NetValue<Type>) => void): () => void {
    return this.router.listenersOf(type).add(handler);
  }

  /** Handles every message, after its own handlers. `decode` is generated, such as `decodeServerMsg`. */
  onAny<Union>(decode: NetSetDecoder<Union>, handler: (received: Union) => void): () => void {
    return this.router.onAny(decode, handler);
  }

  /** Handles frames whose id is not in the set. The body is valid until the handler returns. */
  onUnknown(handler: (frame: NetFrame) => void): () => void {
    return this.router.unknown.add(handler);
  }

  /** Handles frames that could not be decoded. Without a handler they are logged, except for unknown ids. */
  onFrameSkipped(handler: (error: NetError) => void): () => void {
    return this.router.skipped.add(handler);
  }

  /** Runs each time that a connection opens, after reconnecting too. It is the place to log in. */
  onConnected(handler: () => void): () => void {
    return this.connected.add(handler);
  }

  /** Runs once for each connection or attempt that ends. It may call `connect` or `close`. */
  onDisconnected(handler: (reason: NetDisconnectReason, cause: Error | undefined) => void): () => void {
    return this.disconnected.add(handler);
  }

  /** Runs after `onDisconnected` if another attempt follows. Attempts count from 1. */
  onReconnecting(handler: (attempt: number, delayMs: number) => void): () => void {
    return this.reconnecting.add(handler);
  }

  /** Sends this message at an interval while connected. If it is a request, replies update `roundTripMs`. */
  setHeartbeat<Type extends Out>(type: Type, message: NetRequestValue<Type>, intervalMs = 2000): void {
    // Throws now, and not from a timer, if the message cannot be sent.
    this.frameOf(type, message, isRequest(type) ? 0 : undefined);
    if (isRequest(type)) this.router.listenersOf(type.reply());
    this.heartbeat = { type, message, intervalMs };
    this.scheduleHeartbeat();
  }

  /**
   * Begins to connect to a `ws://`, `wss://` or `https://` URL. Of several, it starts the next every 300 ms, and keeps
   * the first that opens. Messages may be sent at once. It cancels reconnecting.
   */
  connect(url: string | readonly string[]): void {
    if (this.state === "Connecting" || this.state === "Connected") {
      throw new Error(`the client is ${this.state}: call close first`);
    }
    const urls = [url].flat().map((text) => text.trim());
    // A list may be shared with a C# client.
    const bad = urls.length ? urls.find((text) => !/^(wss?|https|tls|tcp):\/\//i.test(text)) : "";
    if (bad !== undefined) throw new TypeError(`"${bad}" does not begin with ws://, wss:// or https://`);
    const attempt = this.connection;
    this.open(urls);
    void attempt?.close();
    this.reconnectTimer.stop();
    this.backoff.attempt = 0;
    this.currentState = "Connecting";
  }

  /**
   * Queues a message. Returns false if the client is disconnected or reconnecting, or if the queue is
   * full, which ends the connection. Throws a `NetError` for an invalid message, and stays connected.
   */
  send<Type extends Out>(type: Type, message: NetValue<Type>): boolean {
    const frame = this.frameOf(type, message);
    return this.usableConnection()?.send(frame) ?? false;
  }

  /**
   * Sends a message that may be lost, in a datagram if the link has them. It is never delivered after a later one of
   * its type. Returns false if it was dropped, as while the client connects or resumes. Throws as `send` does.
   */
  sendUnreliable<Type extends Out>(type: Type, message: NetValue<Type>): boolean {
    const frame = this.frameOf(type, message);
    return this.usableConnection()?.sendUnreliable(frame) ?? false;
  }

  /** Sends a request, and returns its reply. Rejects with a `NetCallError` on a timeout or disconnection. */
  async call<Type extends Out & AnyRequest & { reply(): Pick<In, "name"> }>(
    type: Type,
    request: NetRequestValue<Type>,
    timeoutMs = 10_000,
  ): Promise<Type extends { reply(): infer Reply } ? NetValue<Reply> : never> {
    const connection = this.usableConnection();
    if (!connection)
      throw new NetCallError("Disconnected", `${type.name} was not sent: no connection`, this.lastReason);
    this.router.listenersOf(type.reply());
    const id = this.calls.nextId();
    const frame = this.frameOf(type, request, id);
    const reply = this.calls.expect(type, id, timeoutMs);
    connection.send(frame);
    return reply as never;
  }

  /**
   * Sends what is queued, closes, and cancels reconnecting. The promise resolves once the socket has closed, with
   * false if some messages may not have arrived, as when the connection had ended by itself.
   */
  close(): Promise<boolean> {
    this.reconnectTimer.stop();
    this.currentState = "Disconnected";
    if (!this.connection) return this.closed;
    const closed = this.connection.close();
    this.end("Requested");
    return (this.closed = closed);
  }

  /** While reconnecting nothing is queued, since it would reach the server before the new login. */
  private usableConnection(): Connection | undefined {
    return this.state === "Reconnecting" ? undefined : this.connection;
  }

  /** Encodes a message, with `requestId` in its id field if that is given. */
  private frameOf(type: NetMessage, message: unknown, requestId?: number): Uint8Array<ArrayBuffer> {
    if (!this.outgoing.has(type)) throw unknownId(type, this.outgoing.name);
    const hasId = requestId !== undefined && isRequest(type);
    return this.outgoing.framing.encode(type, hasId ? { ...(message as object), [type.idField]: requestId } : message);
  }

  private open(urls: string[]): void {
    this.connection = new Connection(urls, this.incoming, this.outgoing.framing, this.options, {
      opened: () => {
        this.currentState = "Connected";
        this.connectedAt = performance.now();
        this.scheduleHeartbeat();
        this.connected.emit();
      },
      received: (frame) => {
        this.backoff.attempt = 0;
        this.router.deliver(frame, this.calls);
        // A hidden tab runs timers as seldom as once a minute, but still receives messages.
        if (performance.now() >= this.nextHeartbeatAt) this.sendHeartbeat();
      },
      ended: (reason, cause, closeCode) => this.end(reason, cause, closeCode, () => this.open(urls)),
    });
  }

  private end(reason: NetDisconnectReason, cause?: Error, closeCode?: number, reopen?: () => void): void {
    const connectedForMs = this.state === "Connected" ? performance.now() - this.connectedAt : 0;
    const isFinal = FINAL_REASONS.includes(reason) || closeCode === NORMAL_CLOSURE;
    const delayMs = isFinal ? undefined : this.backoff.nextDelayMs(connectedForMs);
    const { attempt } = this.backoff;
    this.connection = undefined;
    this.closed = Promise.resolve(false);
    this.lastReason = reason;
    this.lastCloseCode = closeCode ?? null;
    this.currentState = delayMs === undefined ? "Disconnected" : "Reconnecting";
    this.scheduleHeartbeat();
    if (delayMs !== undefined && reopen) this.reconnectTimer.start(delayMs, reopen);
    this.calls.disconnect(reason);
    this.disconnected.emit(reason, cause);
    if (delayMs !== undefined && this.state === "Reconnecting") this.reconnecting.emit(attempt, delayMs);
  }

  /** Starts the wait for the next heartbeat, or stops it if there is no connection. */
  private scheduleHeartbeat(): void {
    const delayMs = this.heartbeat && this.state === "Connected" ? this.heartbeat.intervalMs : Infinity;
    this.nextHeartbeatAt = performance.now() + delayMs;
    this.heartbeatTimer.start(delayMs, () => this.sendHeartbeat());
  }

  private sendHeartbeat(): void {
    this.scheduleHeartbeat();
    if (!this.heartbeat) return;
    const { type, message } = this.heartbeat;
    const id = isRequest(type) ? this.calls.nextId() : undefined;
    if (id !== undefined) this.calls.ping(type as AnyRequest, id);
    this.connection?.send(this.frameOf(type, message, id));
  }
}

function isRequest(type: NetMessage): type is AnyRequest {
  return "reply" in type;
}
