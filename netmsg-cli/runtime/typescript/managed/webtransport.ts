import { Emitter } from "../client/first-to-open.js";
import type { NetClientOptions, NetSocket } from "../client/options.js";
import { Timer } from "../client/timer.js";

/** How many datagrams may wait, each way. A browser's own limit is as low as one. */
const MAX_WAITING = 256;

/** A datagram that cannot leave within this time is dropped. */
const MAX_AGE_MS = 100;

/** How long a session may take to deliver the end of its stream. */
const LINGER_MS = 1000;

// The parts of the browser's API that are used, so that a program needs no DOM types.
interface Readable {
  getReader(): { read(): Promise<{ value?: Uint8Array }> };
}

interface Writer {
  write(bytes: Uint8Array): Promise<void>;
  close(): Promise<void>;
}

interface Writable {
  getWriter(): Writer;
}

interface Session {
  readonly ready: Promise<void>;
  readonly closed: Promise<void>;
  readonly datagrams: { maxDatagramSize: number; readable: Readable; writable: Writable; createWritable?(): Writable };
  createBidirectionalStream(): Promise<{ readable: Readable; writable: Writable }>;
  close(): void;
}

/** The stream's reader reports any failure. */
function ignore(): void {}

/** A WebTransport session that looks like a WebSocket, and also has datagrams. */
export class WebTransportSocket extends Emitter implements NetSocket {
  bufferedAmount = 0;
  private readonly session: Session;
  private stream: Writer | undefined;
  private datagrams: Writer | undefined;
  private waitingDatagrams = 0;
  private readonly linger = new Timer();

  constructor(url: string, { WebTransport = usableGlobal(), serverCertificateHashes }: NetClientOptions) {
    super();
    if (!WebTransport) throw new TypeError("there is no usable WebTransport: list a wss:// URL after the https:// one");
    this.session = new WebTransport(url, { serverCertificateHashes } as never) as Session;
    this.session.closed.catch(ignore);
    void this.run()
      .catch((error: unknown) => this.emit("error", { error }))
      .then(() => {
        this.emit("close", {});
        this.close();
      });
  }

  get maxDatagramSize(): number {
    return this.session.datagrams.maxDatagramSize;
  }

  send(bytes: Uint8Array): void {
    this.bufferedAmount += bytes.length;
    this.stream?.write(bytes).then(() => (this.bufferedAmount -= bytes.length), ignore);
  }

  sendDatagram(bytes: Uint8Array): void {
    if (this.waitingDatagrams >= MAX_WAITING) return;
    this.waitingDatagrams++;
    this.datagrams?.write(bytes).then(() => this.waitingDatagrams--, ignore);
  }

  /** Closing the session drops what has not been delivered, so the stream is ended first. */
  close(): void {
    this.stream?.close().catch(ignore);
    this.linger.start(this.stream ? LINGER_MS : 0, () => this.session.close());
  }

  private async run(): Promise<void> {
    await this.session.ready;
    const { datagrams } = this.session;
    const limits = { incomingHighWaterMark: MAX_WAITING, incomingMaxBufferedDatagrams: MAX_WAITING };
    Object.assign(datagrams, limits, { outgoingMaxAge: MAX_AGE_MS });
    const { readable, writable } = await this.session.createBidirectionalStream();
    this.stream = writable.getWriter();
    this.datagrams = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
    this.emit("open", {});
    this.readAll(datagrams.readable, "datagram").catch(ignore);
    await this.readAll(readable, "message");
  }

  private async readAll(readable: Readable, type: string): Promise<void> {
    const reader = readable.getReader();
    for (let data; (data = (await reader.read()).value);) this.emit(type, { data });
  }
}

/** WebKit's flow control is reported to stall after 16 MiB (its bug 319818), so it is skipped. */
function usableGlobal(): NetClientOptions["WebTransport"] {
  const { navigator, WebTransport } = globalThis as NetClientOptions & { navigator?: { userAgent: string } };
  return /AppleWebKit(?!.*Chrome\/)/.test(navigator?.userAgent ?? "") ? undefined : WebTransport;
}
