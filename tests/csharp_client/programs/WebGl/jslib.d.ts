// What NetWebSocket.jslib uses without declaring it, for the type checker.

interface NetmsgSocket {
  /** Null if the browser refused to create it. */
  socket: WebSocket | null;
  status: number;
  closeCode: number;
  /** The messages that were sent before the socket opened. */
  early: Uint8Array<ArrayBuffer>[];
  earlyBytes: number;
  isShutDown: boolean;
  /** The received messages. Those before `nextMessage` have been read. */
  inbox: Uint8Array[];
  inboxBytes: number;
  nextMessage: number;
  /** On a managed connection, these see each message as it arrives, and the end of the page. */
  inspect: ((message: Uint8Array) => void) | null;
  leavePage: ((event: PageTransitionEvent) => void) | null;
}

type NetmsgStatus = "CONNECTING" | "FORBIDDEN" | "UNREACHABLE" | "OPEN" | "CLOSED" | "LOST" | "GOT_TEXT" | "OVERFLOWED";

declare const netmsgSockets: Record<NetmsgStatus | "lastHandle", number> & { byHandle: Record<number, NetmsgSocket> };

// These are emscripten's.
declare const HEAPU8: Uint8Array;
declare const LibraryManager: { library: object };
declare function autoAddDeps(library: object, dependency: string): void;
declare function mergeInto(target: object, library: object): void;
