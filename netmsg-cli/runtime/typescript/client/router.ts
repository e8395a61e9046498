import type { NetError } from "../errors.js";
import type { NetFrame } from "../framing.js";
import type { NetLimits } from "../reader.js";
import { type NetSet, type NetSetDecoder, unknownId } from "../sets.js";
import { describeKey, type NetMessage } from "../types.js";
import type { Calls } from "./calls.js";
import { Listeners } from "./listeners.js";

/** A type of message that a handler or a call waits for. */
interface Route {
  readonly type: NetMessage;
  readonly listeners: Listeners<[message: never]>;
}

/** Decodes received frames, and passes them to calls and handlers. */
export class Router {
  readonly unknown = new Listeners<[frame: NetFrame]>();
  readonly skipped = new Listeners<[error: NetError]>();
  /** The handlers of the whole set, which decode for themselves. */
  private readonly all = new Listeners<[frame: NetFrame]>();
  private readonly routes = new Map<string, Route>();
  private readonly set: NetSet;
  private readonly limits: NetLimits | undefined;

  constructor(set: NetSet, limits?: NetLimits) {
    this.set = set;
    this.limits = limits;
  }

  /** Makes sure that messages of this type are decoded, and returns their handlers. */
  listenersOf(type: NetMessage): Route["listeners"] {
    if (!this.set.has(type)) throw unknownId(type, this.set.name);
    const key = describeKey(type.group, type.id);
    const route = this.routes.get(key) ?? { type, listeners: new Listeners() };
    this.routes.set(key, route);
    return route.listeners;
  }

  onAny<Union>(decode: NetSetDecoder<Union>, handler: (received: Union) => void): () => void {
    return this.all.add((frame) => {
      let received;
      try {
        received = decode(frame, this.limits);
      } catch (error) {
        return this.skip(error as NetError);
      }
      handler(received);
    });
  }

  deliver(frame: NetFrame, calls: Calls): void {
    try {
      if (frame.hasId && this.set.has(frame)) this.deliverMember(frame, calls);
      else this.deliverUnknown(frame);
    } catch (error) {
      this.skip(error as NetError);
    }
  }

  private deliverMember(frame: NetFrame, calls: Calls): void {
    const route = this.routes.get(describeKey(frame.group, frame.id));
    if (route) {
      const message = route.type.decode(frame.body, this.limits);
      if (calls.complete(route.type, message)) return;
      route.listeners.emit(message as never);
    }
    this.all.emit(frame);
  }

  private deliverUnknown(frame: NetFrame): void {
    this.unknown.emit(frame);
    if (frame.hasId && this.set.keepsUnknown) this.all.emit(frame);
    else if (this.unknown.isEmpty) throw unknownId(frame, this.set.name);
  }

  private skip(error: NetError): void {
    // A client that has shipped must tolerate the messages that a later server adds.
    if (this.skipped.isEmpty && error.kind !== "UnknownId") console.error(error);
    this.skipped.emit(error);
  }
}
