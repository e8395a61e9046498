import { NetError } from "../errors.js";
import type { NetCallMessage, NetMessage, NetRequest } from "../types.js";
import type { NetDisconnectReason } from "./options.js";
import { Timer } from "./timer.js";

/** A reply of any type. */
export type AnyReply = NetCallMessage<unknown, string>;

/** A request of any type. */
export type AnyRequest = NetRequest<unknown, string, AnyReply>;

/** How many unanswered heartbeats are remembered for measuring the round-trip time. */
const REMEMBERED_PINGS = 8;

/** Why a call got no reply. Its `kind` is `TimedOut` or `Disconnected`. */
export class NetCallError extends NetError {
  /** Why the connection ended, if it did. */
  readonly reason: NetDisconnectReason | undefined;

  constructor(kind: "TimedOut" | "Disconnected", message: string, reason?: NetDisconnectReason) {
    super(kind, message);
    this.reason = reason;
  }
}

interface PendingCall {
  readonly request: AnyRequest;
  readonly timer: Timer;
  resolve(reply: unknown): void;
  reject(error: NetCallError): void;
}

/** Compares ids, since a store such as Vue's wraps objects in proxies, which `===` tells apart. */
function isSameType(a: NetMessage, b: NetMessage): boolean {
  return a.id === b.id && a.group === b.group;
}

/** Pairs replies with the calls and heartbeats that wait for them. */
export class Calls {
  /** The smoothed round-trip time of heartbeats. */
  roundTripMs: number | null = null;
  private lastId = 0;
  private readonly pending = new Map<number, PendingCall>();
  private pings: { id: number; replyType: AnyReply; sentAt: number }[] = [];

  /** Returns a new id. Ids go on across connections, so that no old reply can match a new call. */
  nextId(): number {
    return (this.lastId = (this.lastId % 0xffff_ffff) + 1);
  }

  /** Returns a promise of the reply to the request with this id. */
  expect(request: AnyRequest, id: number, timeoutMs: number): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const timer = new Timer();
      this.pending.set(id, { request, timer, resolve, reject });
      timer.startTimeout(timeoutMs, () => {
        this.pending.delete(id);
        reject(new NetCallError("TimedOut", `${request.name} got no reply within ${timeoutMs} ms`));
      });
    });
  }

  /** Notes that a heartbeat with this id is being sent. */
  ping(request: AnyRequest, id: number): void {
    this.pings.push({ id, replyType: request.reply(), sentAt: performance.now() });
    if (this.pings.length > REMEMBERED_PINGS) this.pings.shift();
  }

  /** Looks at a received message, and returns whether it completed a call. */
  complete(type: NetMessage, message: unknown): boolean {
    if (!("idField" in type)) return false;
    const id = (message as Record<string, unknown>)[(type as AnyReply).idField] as number;
    const ping = this.pings.find((sent) => sent.id === id && isSameType(sent.replyType, type));
    if (ping) {
      const sample = performance.now() - ping.sentAt;
      this.roundTripMs = this.roundTripMs === null ? sample : this.roundTripMs + (sample - this.roundTripMs) / 8;
      this.pings = this.pings.filter((sent) => sent.id !== id);
    }
    const call = this.pending.get(id);
    if (!call || !isSameType(call.request.reply(), type)) return false;
    this.pending.delete(id);
    call.timer.stop();
    call.resolve(message);
    return true;
  }

  /** Fails every call, and forgets the round-trip time. */
  disconnect(reason: NetDisconnectReason): void {
    for (const { request, timer, reject } of this.pending.values()) {
      timer.stop();
      reject(
        new NetCallError("Disconnected", `${request.name} got no reply: the connection ended (${reason})`, reason),
      );
    }
    this.pending.clear();
    this.pings = [];
    this.roundTripMs = null;
  }
}
