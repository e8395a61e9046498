// Runs `watch` for seats 2 and 3 in a browser. The datagrams that reach seat 2 are repeated and reordered.

import { planned, watch } from "./watch.js";

const query = new URLSearchParams(location.search);
const certificate = Uint8Array.from(atob(query.get("certificate") ?? ""), (letter) => letter.charCodeAt(0));
const serverCertificateHashes = [{ algorithm: "sha-256", value: await crypto.subtle.digest("SHA-256", certificate) }];
const lastTick = Number(query.get("last"));
addEventListener("error", (event) => event.error === planned && event.preventDefault());
addEventListener("unhandledrejection", (event) => event.reason === planned && event.preventDefault());

class Shuffled extends WebTransport {
  constructor(url: string, options: WebTransportOptions) {
    super(url, options);
    const held: Uint8Array[] = [];
    let random = 1;
    const shuffle = new TransformStream<Uint8Array, Uint8Array>({
      transform(bytes, output) {
        held.push(bytes, bytes, bytes.slice(0, -1), bytes.slice().reverse());
        while (held.length >= 12) output.enqueue(held.splice((random = (random * 75) % 65_537) % held.length, 1)[0]!);
      },
    });
    Object.defineProperty(this.datagrams, "readable", { value: this.datagrams.readable.pipeThrough(shuffle) });
  }
}

const lines = await Promise.all([
  watch(query.getAll("2"), 2, lastTick, { serverCertificateHashes, WebTransport: Shuffled }),
  watch(query.getAll("3"), 3, lastTick, { serverCertificateHashes }),
]);
Object.assign(globalThis, { result: lines.join("\n\n") });
