// `player URL COUNT` does what Player.cs does, with the package `ws`.

import { WebSocket } from "ws";

import { ClientMsg, Item, Login, NetClient, ServerMsg } from "./generated/index.js";

class TrustingSocket extends WebSocket {
  constructor(url: string) {
    super(url, { ca: process.env["CHAIN"] });
  }
}

const [url = "", count] = process.argv.slice(2);
const client = new NetClient(ServerMsg, ClientMsg, { WebSocket: TrustingSocket });
let [sent, echoed] = [0, 0];
client.on(Item, ({ number }) => {
  if (number !== echoed++) throw new Error(`item ${number} is out of order`);
  if (client.roundTripMs === null) throw new Error("no round trip");
});
client.onConnected(() => {
  console.log("connected");
  [sent, echoed] = [0, 0];
  client.send(Login, {});
});
client.onDisconnected((reason, cause) =>
  console.log(reason === "Incompatible" ? `${reason}: ${cause?.message}` : reason),
);
client.connect(url.split(" "));
while (client.state !== "Disconnected" && echoed < Number(count)) {
  const item = { number: sent, filler: "x".repeat(sent % 100 === 99 ? 50_000 : 9) };
  // While it reconnects, these must be refused.
  if (client.state !== "Connecting" && sent < Number(count) && client.send(Item, item)) sent++;
  await new Promise((resolve) => setTimeout(resolve, 5));
}
await client.close();
