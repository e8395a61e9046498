import type { Target } from "../client/options.js";
import type { NetFrame } from "../framing.js";
import { isSyncFrame, numberOf, slotOf } from "../sync/states.js";
import * as control from "./control.js";
import type { WebTransportSocket } from "./webtransport.js";

/** The most ids whose last unreliable message is remembered. Those of further ids are dropped. */
const MAX_IDS = 1024;

/** Numbers a connection's unreliable messages, and drops the states and messages that later ones have overtaken. */
export class Datagrams {
  /** The current link, if it has datagrams. */
  link: WebTransportSocket | undefined;
  /** Whether the greeting says that some link may have them. */
  readonly areAnnounced: boolean;
  private readonly target: Target;
  private lastSent = 0;
  /** The number that the stream has announced for its next message. */
  private nextOnStream: number | undefined;
  /** The newest number of each slot, and of each group and id. */
  private readonly states = new Map<number, number | undefined>();
  private readonly messages = new Map<string, number>();

  constructor(target: Target) {
    this.target = target;
    this.areAnnounced = target.urls.some(isWebTransport);
  }

  /** Sends an unreliable message if it fits a datagram. Returns the frames that must take the stream. */
  route(frame: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer>[] {
    if (!this.areAnnounced) return [frame];
    const number = this.controlFrame(control.UNRELIABLE, ++this.lastSent);
    const length = number.length + frame.length;
    if (!this.link || length > this.link.maxDatagramSize) return [number, frame];
    const datagram = new Uint8Array(length);
    datagram.set(number);
    datagram.set(frame, number.length);
    this.link.sendDatagram(datagram);
    return [];
  }

  announce(number: number): void {
    if (this.nextOnStream !== undefined) throw new Error("two numbers for one unreliable message");
    this.nextOnStream = number;
  }

  /** Whether the game should get a message or a state that has come on the stream. */
  admitFromStream(frame: NetFrame): boolean {
    const number = this.nextOnStream;
    this.nextOnStream = undefined;
    if (control.isControl(frame, this.target.incoming)) return this.admitState(frame.body, false);
    return number === undefined || this.admitMessage(frame, number);
  }

  /** Returns the frames of a datagram that the game should get. */
  read(bytes: Uint8Array): NetFrame[] {
    const { incoming } = this.target;
    const admitted = [];
    try {
      let number: number | undefined;
      for (let frame, at = 0; (frame = incoming.read(bytes, at)); at += incoming.headerLength + frame.body.length) {
        const { body } = frame;
        if (!control.isControl(frame, incoming)) {
          if (number !== undefined && this.admitMessage(frame, number)) admitted.push(frame);
          number = undefined;
        } else if (body[0] === control.UNRELIABLE) {
          number = new control.Fields(body.subarray(1)).number(4);
        } else if (isSyncFrame(body) && this.admitState(body, true)) {
          admitted.push(frame);
        }
      }
    } catch {
      // Bad bytes in a datagram are ignored.
    }
    return admitted;
  }

  private admitState(body: Uint8Array, isDatagram: boolean): boolean {
    const [slot, [number, back]] = [slotOf(body), numberOf(body)];
    const newest = this.states.get(slot);
    if (number === undefined || newest === undefined) {
      if (isDatagram) return false;
    } else {
      // A datagram that is further ahead has overtaken its baseline.
      const ahead = (number - newest) | 0;
      if (ahead <= 0 || (isDatagram && ahead > back)) return false;
    }
    this.states.set(slot, number);
    if (number !== undefined) this.link?.sendDatagram(this.controlFrame(control.ACKNOWLEDGEMENT, slot, number));
    return true;
  }

  private admitMessage({ group, id }: NetFrame, number: number): boolean {
    const key = `${group}:${id}`;
    const newest = this.messages.get(key);
    const isAdmitted = newest === undefined ? this.messages.size < MAX_IDS : ((number - newest) | 0) > 0;
    if (isAdmitted) this.messages.set(key, number);
    return isAdmitted;
  }

  private controlFrame(kind: number, ...numbers: number[]): Uint8Array<ArrayBuffer> {
    return control.controlFrame(this.target.outgoing, kind, ...numbers.flatMap((number) => control.toBytes(number, 4)));
  }
}

export function isWebTransport(url: string): boolean {
  return /^https/i.test(url);
}
