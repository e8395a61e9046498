import type { Framing, NetFrame } from "../framing.js";
import type { NetLimits } from "../reader.js";

/** A client's state. `Reconnecting` lasts from a failure until it is connected again. */
export type NetClientState = "Disconnected" | "Connecting" | "Connected" | "Reconnecting";

/** Why a connection, or an attempt to connect, ended. Later releases may add reasons. */
export type NetDisconnectReason =
  /** The game called `close`. */
  | "Requested"
  /** The host is unknown, refused, or did not answer in time. */
  | "ConnectFailed"
  /** The server or a proxy sent a close frame, between two messages. The client's `closeCode` says why. */
  | "ClosedByServer"
  /** The connection ended without a close frame. */
  | "SocketFailed"
  /** A header was invalid, the stream ended inside a frame, or the server sent a text message. */
  | "BrokenStream"
  /** No whole frame arrived within the idle timeout, or the server accepted no bytes within the stall timeout. */
  | "TimedOut"
  /** The server did not read what was sent, and the queue passed its limit. */
  | "SendQueueFull"
  // The rest are the reasons that the server of a managed protocol gives.
  /** The game disconnected the client. */
  | "Kicked"
  /** The server is shutting down. */
  | "Shutdown"
  /** The server does not serve this version of the protocol. The cause names both versions. */
  | "Incompatible"
  /** The server has no slot or no memory for the client. */
  | "Full"
  /** The server's `accept_if` turned the client away. */
  | "Refused"
  /** The client read too slowly for what the game sent it. */
  | "SlowReader"
  /** The client was silent for too long. */
  | "Idle"
  /** The client tried to resume, but the server has restarted, or the resume window has passed. */
  | "Expired"
  /** The client sent a bad header, or broke a rule of control frames. */
  | "ProtocolError";

/** The part of a WebSocket that the client uses. Browsers and the `ws` package both have it. */
export interface NetSocket {
  binaryType: string;
  readonly bufferedAmount: number;
  send(data: Uint8Array<ArrayBuffer>): void;
  close(code?: number): void;
  /** Drops the connection without a closing handshake. Only `ws` has it. */
  terminate?(): void;
  addEventListener(type: "open", listener: () => void): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  addEventListener(type: "error", listener: (event: { type: string; error?: unknown }) => void): void;
  addEventListener(type: "close", listener: (event: { code: number }) => void): void;
}

/** The hash of a certificate that a browser trusts for WebTransport, though no authority has signed it. */
export interface NetCertificateHash {
  algorithm: string;
  value: ArrayBuffer | ArrayBufferView<ArrayBuffer>;
}

/** Where and how a connection is opened. */
export interface Target {
  readonly openWebSocket: (url: string) => NetSocket;
  readonly urls: readonly string[];
  readonly incoming: Framing;
  readonly outgoing: Framing;
  readonly options: NetClientOptions;
}

/** A managed connection, as one socket that outlives its links. */
export interface ManagedSocket extends NetSocket {
  /** Why it has ended, or would if it were given up now. */
  readonly ending: [reason: NetDisconnectReason, cause?: Error | undefined, closeCode?: number | undefined] | undefined;
  readonly url: string | undefined;
  readonly roundTripMs: number | null;
  readonly isResuming: boolean;
  /** Whether the server is known to have every message. */
  readonly hasDelivered: boolean;
  /** Sends an unreliable message in a datagram, or returns the frames that must take the stream, or else `undefined`. */
  routeUnreliable(frame: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer>[] | undefined;
  /** Returns the message that a frame stands for, if it has one. Throws for a bad synced state. */
  expand(frame: NetFrame): NetFrame | undefined;
}

export type OpenManaged = (target: Target) => ManagedSocket;

/** How a client reconnects. Attempt n waits a random 50% to 100% of `firstDelayMs * 2^(n - 1)`. */
export interface NetReconnectOptions {
  /** The longest wait before the first attempt. Default: 500. */
  readonly firstDelayMs?: number;
  /** The longest wait before any attempt. Default: 30,000. */
  readonly maxDelayMs?: number;
  /** How many attempts in a row may fail before the client gives up. Default: no limit. */
  readonly maxAttempts?: number;
}

/** The settings of a `NetClient`. */
export interface NetClientOptions {
  /** The WebSocket class, such as that of the `ws` package in Node 20. Default: the global one. */
  readonly WebSocket?: new (url: string) => NetSocket;
  /** The WebTransport class, for `https://` URLs. Default: the global one, except in Safari and on iOS. */
  readonly WebTransport?: new (url: string, options: never) => object;
  /** For development: the certificates to trust for `https://` URLs, in place of the browser's. */
  readonly serverCertificateHashes?: NetCertificateHash[];
  /** How long connecting may take. Default: 10,000. */
  readonly connectTimeoutMs?: number;
  /** How long the server may send no whole frame, except during a resume. Default: no limit, since many servers send no heartbeat. */
  readonly idleTimeoutMs?: number;
  /** How long bytes may wait to be sent while the server accepts none. Default: 60,000. */
  readonly stallTimeoutMs?: number;
  /** The most bytes that may wait to be sent. More ends the connection. Default: 16 MiB. */
  readonly maxQueuedBytes?: number;
  /** The depth and memory limits for decoding one message. */
  readonly limits?: NetLimits;
  /**
   * Whether to connect again after any disconnection but `close`, a kick (close code 1000), `Refused` and
   * `Incompatible`. Default: true for a managed protocol, and false for a raw one.
   */
  readonly reconnect?: boolean | NetReconnectOptions;
}
