// `watcher URL SEAT LAST_TICK` does what `Watch` in Program.cs does.

import { WebSocket } from "ws";

import { ClientMsg, Join, NetClient, ServerMsg, Shapes, Viewed } from "./generated/index.js";

const [url = "", seat, lastTick] = process.argv.slice(2);
const client = new NetClient(ServerMsg, ClientMsg, { WebSocket });
const planned = new Error("a handler throws");
process.on("uncaughtException", (error) => {
  if (error !== planned) throw error;
});

let [calls, finished] = [0, 0];
function show(frame: Uint8Array, tick: number): void {
  console.log(Buffer.from(frame).toString("hex"));
  if (tick === Number(lastTick) && ++finished === 2) void client.close();
}

client.on(Shapes, (shapes) => {
  show(ServerMsg.framing.encode(Shapes, shapes), shapes.tick);
  shapes.state.ordered.tree.children.reverse();
  if (++calls === 3) {
    client.on(Viewed, (viewed) => {
      show(ServerMsg.framing.encode(Viewed, viewed), viewed.tick);
      viewed.entities.clear();
    });
  }
  if (calls % 7 === 0) throw planned;
});
client.onConnected(() => client.send(Join, { seat: Number(seat) }));
client.connect(url);
