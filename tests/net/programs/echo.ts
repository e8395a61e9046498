// What a client that is not ours does with an echo server, in a browser and in Node.

/** The part of a WebSocket that a browser's and that of `ws` share. */
export interface Socket {
  binaryType: string;
  readonly protocol: string;
  send(bytes: Uint8Array<ArrayBuffer>): void;
  addEventListener(type: "open", listener: () => void): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  addEventListener(type: "close", listener: (event: { code: number }) => void): void;
}

/** Text lengths that meet each of WebSocket's three kinds of length, and the largest frames. */
const LENGTHS = [0, 113, 114, 65_523, 65_524, 1_000_000];

function chatFrame(text: string): Uint8Array<ArrayBuffer> {
  const frame = new Uint8Array(12 + text.length);
  new Int32Array(frame.buffer, 0, 3).set([1, 4 + text.length, text.length]);
  frame.set(new TextEncoder().encode(text), 12);
  return frame;
}

/** Sends chats, checks their echoes, and asks to be kicked. Returns what it saw. */
export function play(socket: Socket): Promise<string> {
  const frames = LENGTHS.map((length) => chatFrame("abcdefg".repeat(length).slice(0, length)));
  let echoed = 0;
  socket.binaryType = "arraybuffer";
  socket.addEventListener("open", () => {
    for (const frame of [...frames, chatFrame("kick me")]) socket.send(frame);
  });
  socket.addEventListener("message", ({ data }) => {
    const [got, sent] = [new Uint8Array(data as ArrayBuffer), frames[echoed]];
    if (got.length === sent?.length && got.every((byte, at) => byte === sent[at])) echoed++;
  });
  return new Promise((resolve) => {
    socket.addEventListener("close", ({ code }) => resolve(`${socket.protocol}: ${echoed} echoes, code ${code}`));
  });
}
