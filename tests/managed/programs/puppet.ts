// A client whose clock and sockets the test controls, with the lines that Puppet.cs lists.

import { createInterface } from "node:readline";

import { Ask, ClientMsg, Item, Latest, NetClient, type NetSocket, ServerMsg } from "./generated/index.js";

let now = 0;
let output = "";
let links: Link[] = [];
let client = new NetClient(ServerMsg, ClientMsg);
const timers = new Set<{ due: number; action: () => void }>();
const tasks: (() => void)[] = [];
const realTask = setImmediate;

function say(line: string): void {
  output += `${line}\n`;
}

class Link implements NetSocket {
  binaryType = "blob";
  readonly bufferedAmount = 0;
  private readonly number = links.push(this) - 1;
  private readonly listeners = new Map<string, (event: never) => void>();

  constructor() {
    say(`dial ${this.number}`);
  }

  addEventListener(type: string, listener: (event: never) => void): void {
    this.listeners.set(type, listener);
  }

  send(data: Uint8Array): void {
    say(`write ${this.number} ${Buffer.from(data).toString("hex")}`);
  }

  close(): void {
    say(`drop ${this.number}`);
  }

  emit(type: string, event: object = {}): void {
    this.listeners.get(type)?.(event as never);
  }
}

function connect(): void {
  links = [];
  timers.clear();
  client = new NetClient(ServerMsg, ClientMsg, { WebSocket: Link, reconnect: false });
  client.on(Item, ({ number }) => say(`item ${number}`));
  client.on(Latest, ({ number }) => say(`latest ${number}`));
  client.onConnected(() => say("connected"));
  client.onDisconnected((reason) => say(`disconnected ${reason}`));
  client.connect("ws://game.test");
}

/** While the game "stalls", no timer runs and messages still arrive, as in a hidden tab. */
async function advance(ms: number, runsTimers: boolean): Promise<void> {
  now += ms;
  for (const timer of [...timers].filter(({ due }) => runsTimers && due <= now)) {
    if (timers.delete(timer)) timer.action();
  }
  while (tasks.length > 0) tasks.shift()?.();
  await new Promise(realTask);
  process.stdout.write(`${output}done\n`);
  output = "";
}

const lines = createInterface({ input: process.stdin });
performance.now = () => now;
Object.assign(globalThis, {
  setImmediate: (task: () => void) => tasks.push(task),
  setTimeout: (action: () => void, delayMs: number) => {
    const timer = { due: now + delayMs, action };
    timers.add(timer);
    return timer;
  },
  clearTimeout: (timer: never) => timers.delete(timer),
});

for await (const line of lines) {
  const [word, first = "", second = ""] = line.split(" ");
  const number = Number(first);
  if (word === "connect") connect();
  else if (word === "send") client.send(Item, { number, filler: "x".repeat(Number(second)) });
  else if (word === "close") void client.close();
  else if (word === "open") links[number]?.emit("open");
  else if (word === "data")
    links[number]?.emit("message", { data: Uint8Array.from(Buffer.from(second, "hex")).buffer });
  else if (word === "end" || word === "fail") links[number]?.emit("close", { code: word === "end" ? 1000 : 1006 });
  else if (word !== "call") await advance(number, word === "poll");
  else {
    client.call(Ask, { number }, Infinity).then(
      (answer) => say(`answer ${answer.number}`),
      () => say(`failed ${number}`),
    );
  }
}
