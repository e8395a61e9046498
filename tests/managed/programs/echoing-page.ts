// Sends each item once the one before has come back. Chromium cuts the large ones into fragments.

import { ClientMsg, Item, NetClient, ServerMsg } from "./generated/index.js";

const query = new URLSearchParams(location.search);
const client = new NetClient(ServerMsg, ClientMsg);
const send = (number: number): boolean => client.send(Item, { number, filler: "x".repeat(number % 25 ? 4 : 300_000) });
client.on(Item, ({ number }) => {
  if (number + 1 < Number(query.get("count"))) send(number + 1);
  else void client.close().then(() => Object.assign(globalThis, { result: number + 1 }));
});
client.connect(query.get("url") ?? "");
send(0);
