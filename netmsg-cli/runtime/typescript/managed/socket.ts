import { NORMAL_CLOSURE } from "../client/connection.js";
import { Emitter, FirstToOpen } from "../client/first-to-open.js";
import type { ManagedSocket, NetDisconnectReason, NetSocket, OpenManaged, Target } from "../client/options.js";
import { Timer } from "../client/timer.js";
import { NetError } from "../errors.js";
import type { NetFrame } from "../framing.js";
import { Splitter } from "../splitter.js";
import { backlogs, isSyncFrame, MAX_WAITING, syncedStates } from "../sync/states.js";
import * as control from "./control.js";
import { Datagrams, isWebTransport } from "./datagrams.js";
import { Ledger } from "./ledger.js";
import { WebTransportSocket } from "./webtransport.js";

/** How often the timers are looked at. */
const TICK_MS = 250;

/** A link that is silent for this long is replaced. */
const AWAY_AFTER_MS = 5000;

/** How long silence may last after that, if the server does not resume. */
const WINDOW_WITHOUT_RESUMING_MS = 10_000;

/** How soon a ping asks for the acknowledgement of what was sent, and after how many bytes. */
const ASK_AFTER_MS = 2000;
const ASK_EVERY = 65_536;

/** The client pings when it has written nothing for this long, as when the server's pings are held up. */
const QUIET_MS = 3000;

/** The most bytes that may wait for their acknowledgement. A pong never waits behind more. */
const MAX_IN_FLIGHT = 1_048_576;

/** How long a close waits for the server's goodbye once all has arrived, and for any progress before that. */
const CLOSE_TIMEOUT_MS = 5000;
const DELIVERY_TIMEOUT_MS = 60_000;

/** How many links may open and then end without a welcome, before the first attempt to connect fails. */
const FIRST_ATTEMPTS = 3;

const NO_WELCOME =
  "the server did not answer the greeting: it may be down or full, or its protocol may have no version, or another framing";

/** Returns the function with which a client opens connections of this version. */
export function managed(version: string, fingerprint: number[]): OpenManaged {
  return (target) => new ResumingSocket(target, version, fingerprint);
}

/**
 * A managed connection, which its client uses as one WebSocket that carries only the game's frames. Beneath,
 * it greets, answers pings, and replaces each link that fails.
 *
 * It answers as messages arrive, so it needs no timer to stay alive in a hidden tab.
 */
class ResumingSocket extends Emitter implements ManagedSocket {
  ending: ManagedSocket["ending"];
  roundTripMs: number | null = null;
  readonly expand: ManagedSocket["expand"];
  private readonly target: Target;
  private readonly version: string;
  private readonly fingerprint: number[];
  private readonly datagrams: Datagrams;
  private readonly backlog = backlogs();
  private readonly ledger = new Ledger();
  private readonly ticker = new Timer();
  private readonly dialTimer = new Timer();
  private readonly closeTimer = new Timer();
  /** Those that the next link may have. */
  private urls: readonly string[];
  /** There is none between two attempts, and after the end. */
  private link: FirstToOpen | undefined;
  private stage: "Dialling" | "Greeting" | "Open" | "Over" = "Dialling";
  private attempts = 0;
  /** Set by the first welcome. */
  private token: number[] | undefined;
  private windowMs = 0;
  /** How many bytes of the server's game frames have arrived. */
  private received = 0;
  /** Why the last link was lost, and how long ago. It lasts until the next welcome. */
  private absence: { reason: NetDisconnectReason; cause: Error | undefined; ms: number } | undefined;
  private isClosing = false;
  private hasSaidGoodbye = false;
  /** Whether the server's goodbye answered the client's, so that it has everything. */
  private wasAnswered = false;
  private heardAt = 0;
  private wasSilent = false;
  private wroteAt = 0;
  private pingedAt = 0;
  private tickedAt = performance.now();

  constructor(target: Target, version: string, fingerprint: number[]) {
    super();
    const { incoming, options } = target;
    const readState = syncedStates(incoming.maxBody, options.limits?.maxMemory);
    this.expand = (frame) => {
      if (!control.isControl(frame, incoming)) return frame;
      const state = readState(frame);
      return this.backlog(frame, -1) < MAX_WAITING ? state : undefined;
    };
    this.target = target;
    this.urls = target.urls;
    this.datagrams = new Datagrams(target);
    this.version = version;
    this.fingerprint = fingerprint;
    this.dial();
    this.tick();
    page.addEventListener?.("pagehide", this.leavePage);
  }

  get url(): string | undefined {
    return this.link?.url;
  }

  get isResuming(): boolean {
    return this.absence !== undefined && this.windowMs > 0;
  }

  get hasDelivered(): boolean {
    return this.wasAnswered || this.ledger.acknowledged === this.ledger.end;
  }

  get bufferedAmount(): number {
    return this.ledger.end - this.ledger.sent + (this.link?.bufferedAmount ?? 0);
  }

  routeUnreliable(frame: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer>[] | undefined {
    return this.stage === "Open" && !this.absence ? this.datagrams.route(frame) : undefined;
  }

  send(frame: Uint8Array<ArrayBuffer>): void {
    this.ledger.add(frame);
    this.pump();
  }

  /** Says goodbye after the last frame, and resumes for that if it must. */
  close(): void {
    this.isClosing = true;
    this.restartCloseTimeout();
    this.pump();
  }

  /** Ends at once. The goodbye frees the player's place on the server, if it gets through. */
  terminate(): void {
    this.finish("Requested");
  }

  /** A page that is left for good has no time to wait for acknowledgements. */
  private readonly leavePage = ({ persisted }: { persisted: boolean }): void => {
    if (persisted) return;
    this.isClosing = true;
    this.pump(Infinity);
  };

  private openSocket(url: string): NetSocket {
    if (!isWebTransport(url)) return this.target.openWebSocket(url);
    const socket = new WebTransportSocket(url, this.target.options);
    socket.addEventListener("datagram", ({ data }: { data: Uint8Array }) => {
      if (socket !== this.link?.socket || this.stage !== "Open") return;
      this.heardAt = performance.now();
      for (const frame of this.datagrams.read(data)) this.deliver(frame);
    });
    return socket;
  }

  private dial(): void {
    const { incoming, options } = this.target;
    const link = (this.link = new FirstToOpen(this.urls, (url) => this.openSocket(url)));
    const splitter = new Splitter(incoming);
    let error: Error | undefined;
    this.stage = "Dialling";
    link.addEventListener("open", () => link === this.link && this.greet());
    link.addEventListener("message", ({ data }: { data: unknown }) => link === this.link && this.read(splitter, data));
    link.addEventListener("close", () => link === this.link && this.loseLink("SocketFailed", error));
    link.addEventListener("error", (event: { error?: unknown }) => {
      if (event.error instanceof Error) error = event.error;
      if (link === this.link && this.stage === "Dialling") this.loseLink("SocketFailed", error);
    });
    const timeoutMs = Math.min(options.connectTimeoutMs ?? Infinity, AWAY_AFTER_MS);
    if (this.token) this.dialTimer.startTimeout(timeoutMs, () => this.loseLink("TimedOut"));
  }

  private greet(): void {
    const socket = this.link?.socket;
    this.datagrams.link = socket instanceof WebTransportSocket ? socket : undefined;
    this.stage = "Greeting";
    this.dialTimer.stop();
    this.heardAt = performance.now();
    if (this.token)
      return this.say(control.RESUME, control.REVISION, ...this.token, ...control.toBytes(this.received, 8));
    const name = new TextEncoder().encode(this.version);
    const flags = control.RESUMES | (this.datagrams.areAnnounced ? control.DATAGRAMS : 0);
    this.say(control.GREETING, control.REVISION, flags, ...this.fingerprint, name.length, ...name);
    this.ending = ["ConnectFailed", new NetError("Invalid", NO_WELCOME)];
  }

  private read(splitter: Splitter, data: unknown): void {
    const { link } = this;
    const { incoming } = this.target;
    this.heardAt = performance.now();
    if (this.stage === "Open") this.absence = undefined;
    try {
      if (typeof data === "string") throw new Error("the server sent a text message");
      splitter.push(data as ArrayBuffer);
      for (let frame; link === this.link && (frame = splitter.next());) {
        const { body } = frame;
        // The frames of a synced state, and the numbers of unreliable messages, count as messages.
        const isControl = control.isControl(frame, incoming);
        const isNumber = isControl && body[0] === control.UNRELIABLE;
        if (isControl && !isNumber && !isSyncFrame(body)) {
          this.readControl(new control.Fields(body));
        } else if (this.stage === "Open") {
          this.received += incoming.headerLength + body.length;
          if (isNumber) this.datagrams.announce(new control.Fields(body.subarray(1)).number(4));
          else if (this.datagrams.admitFromStream(frame)) this.deliver(frame);
        } else {
          // The server may have taken a late greeting for a client that does not greet.
          this.loseLink("SocketFailed", new Error(NO_WELCOME));
        }
      }
      this.pump();
    } catch (error) {
      this.finish(this.token ? "BrokenStream" : "ConnectFailed", error as Error);
    }
  }

  private deliver(frame: NetFrame): void {
    const [{ body }, { incoming }] = [frame, this.target];
    const { headerLength } = incoming;
    if (control.isControl(frame, incoming)) this.backlog(frame, 1);
    this.emit("message", {
      data: new Uint8Array(body.buffer, body.byteOffset - headerLength, headerLength + body.length),
    });
  }

  private readControl(fields: control.Fields): void {
    const kind = fields.number(1);
    if (kind === control.GOODBYE) return this.readGoodbye(fields.number(1), fields.text());
    if (this.stage === "Greeting") {
      if (kind !== control.WELCOME) throw new Error(NO_WELCOME);
      return this.readWelcome(fields);
    }
    if (kind === control.PING) {
      const [sent, stamp, roundTripUs] = [fields.number(8), fields.bytes(4), fields.number(4)];
      if (sent !== this.received) throw new Error(`the server counts ${sent} bytes, but ${this.received} arrived`);
      if (roundTripUs > 0) this.roundTripMs = roundTripUs / 1000;
      this.say(control.PONG, ...control.toBytes(sent, 8), ...stamp);
    } else if (kind === control.PONG) {
      const position = fields.number(8);
      if (position <= this.ledger.acknowledged) return;
      this.ledger.acknowledge(position);
      this.restartCloseTimeout();
    }
  }

  private readWelcome(fields: control.Fields): void {
    const isFirst = !this.token;
    const [, token, windowMs, received] = [fields.number(1), fields.bytes(16), fields.number(4), fields.number(8)];
    this.ledger.rewind(received);
    this.token = token;
    // A token from an encrypted link is never shown on a clear one.
    if (isEncrypted(this.url)) this.urls = this.urls.filter(isEncrypted);
    this.windowMs = windowMs;
    this.stage = "Open";
    this.attempts = 0;
    this.absence = this.ending = undefined;
    this.roundTripMs ??= performance.now() - this.wroteAt;
    // This tells the server that the welcome has arrived.
    this.ping();
    this.restartCloseTimeout();
    if (isFirst) this.emit("open", {});
  }

  private readGoodbye(code: number, text: string): void {
    const reason = control.GOODBYES[code] ?? "ProtocolError";
    this.wasAnswered = code === 0;
    const details =
      reason !== "Incompatible"
        ? text
        : text === this.version
          ? `the client and the server both have version ${text}, but their schemas differ`
          : `the client has version ${this.version}, and the server has version ${text}`;
    const closeCode = reason === "Kicked" ? NORMAL_CLOSURE : reason === "Shutdown" ? 1001 : 1008;
    this.finish(reason, details ? new NetError("Disconnected", details) : undefined, closeCode);
  }

  /** Writes the frames that the acknowledgements allow, and any ping or goodbye that is due. */
  private pump(maxInFlight = MAX_IN_FLIGHT): void {
    if (this.stage !== "Open") return;
    const { ledger } = this;
    const isWindowFull = (): boolean => ledger.sent - ledger.acknowledged >= maxInFlight;
    for (let frame; !isWindowFull() && (frame = ledger.take());) {
      this.write(frame);
      if (ledger.sent - ledger.asked >= ASK_EVERY) this.ping();
    }
    const now = performance.now();
    const isUrgent = this.isClosing || isWindowFull() || now - this.pingedAt >= ASK_AFTER_MS;
    if ((ledger.sent > ledger.asked && isUrgent) || now - this.wroteAt >= QUIET_MS) this.ping();
    if (this.isClosing && ledger.sent === ledger.end) this.sayGoodbye();
  }

  private ping(): void {
    this.ledger.asked = this.ledger.sent;
    this.pingedAt = performance.now();
    // A client's ping measures nothing, so its stamp and round trip are 0.
    this.say(control.PING, ...control.toBytes(this.ledger.sent, 8), ...control.toBytes(0, 8));
  }

  private sayGoodbye(): void {
    if (this.stage === "Open" && !this.hasSaidGoodbye) this.say(control.GOODBYE, 0, 0);
    this.hasSaidGoodbye = true;
  }

  private say(...body: number[]): void {
    this.write(control.controlFrame(this.target.outgoing, ...body));
  }

  private write(frame: Uint8Array<ArrayBuffer>): void {
    this.wroteAt = performance.now();
    this.link?.send(frame);
  }

  private restartCloseTimeout(): void {
    if (!this.isClosing || this.stage === "Over") return;
    const unsent = this.bufferedAmount;
    this.closeTimer.startTimeout(this.hasDelivered ? CLOSE_TIMEOUT_MS : DELIVERY_TIMEOUT_MS, () => {
      if (this.bufferedAmount < unsent) this.restartCloseTimeout();
      else this.terminate();
    });
  }

  private tick(): void {
    this.ticker.start(TICK_MS, () => this.tick());
    const now = performance.now();
    const windowMs = this.windowMs || WINDOW_WITHOUT_RESUMING_MS;
    // A pause of the program must not use up the window, so one gap counts as a quarter of it at most.
    if (this.absence) this.absence.ms += Math.min(now - this.tickedAt, windowMs / 4);
    this.tickedAt = now;
    if (this.absence && this.absence.ms >= windowMs) {
      const cause =
        this.absence.cause ?? new NetError("Disconnected", `the server was out of reach for ${windowMs} ms`);
      return this.finish(this.absence.reason, cause);
    }
    // After a pause, timers run before the socket is read. So it takes two ticks in a row to find silence.
    const isSilent = !!this.token && this.stage !== "Dialling" && now - this.heardAt >= AWAY_AFTER_MS - TICK_MS;
    if (isSilent && this.wasSilent) {
      if (this.windowMs > 0) this.loseLink("TimedOut");
      else this.absence ??= { reason: "TimedOut", cause: undefined, ms: 0 };
    }
    this.wasSilent = isSilent;
    this.pump();
  }

  private loseLink(reason: NetDisconnectReason, cause?: Error): void {
    const hasOpened = this.stage !== "Dialling";
    this.dropLink();
    this.stage = "Dialling";
    this.hasSaidGoodbye = false;
    const attempts = this.attempts++;
    if (!this.token) {
      if (!hasOpened || this.attempts === FIRST_ATTEMPTS)
        return this.finish("ConnectFailed", cause ?? this.ending?.[1]);
    } else if (this.windowMs === 0) {
      return this.finish(reason, cause);
    } else {
      this.absence ??= { reason, cause, ms: 0 };
    }
    // The first attempt needs no timer, which a hidden tab would delay.
    if (attempts === 0) this.dial();
    else this.dialTimer.start(Math.min(25 * 2 ** attempts, 1000), () => this.dial());
  }

  private dropLink(): void {
    const { link } = this;
    this.link = undefined;
    this.dialTimer.stop();
    link?.terminate();
  }

  private finish(reason: NetDisconnectReason, cause?: Error, closeCode?: number): void {
    if (this.stage === "Over") return;
    this.sayGoodbye();
    if (closeCode !== undefined) {
      // The server has said goodbye, and reads until the link closes in order.
      this.link?.close(NORMAL_CLOSURE);
      this.link = undefined;
    }
    this.dropLink();
    this.stage = "Over";
    this.ticker.stop();
    this.closeTimer.stop();
    page.removeEventListener?.("pagehide", this.leavePage);
    this.ending = [reason, cause, closeCode];
    this.emit("close", { code: NORMAL_CLOSURE });
  }
}

function isEncrypted(url = ""): boolean {
  return /^(wss|https)/i.test(url);
}

type PageListener = (type: "pagehide", listener: (event: { persisted: boolean }) => void) => void;

/** Only a browser has these. */
const page = globalThis as { addEventListener?: PageListener; removeEventListener?: PageListener };
