// `slow URL` does what `BeSlow` in Program.cs does.

import { WebSocket } from "ws";

import { ClientMsg, Join, NetClient, ServerMsg, Viewed } from "./generated/index.js";

const client = new NetClient(ServerMsg, ClientMsg, { WebSocket });
let isFirst = true;
client.on(Viewed, ({ tick }) => {
  if (isFirst) {
    client.send(Join, { seat: 0 });
    setTimeout(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3000));
  }
  isFirst = false;
  console.log(tick);
  if (tick === 0) void client.close();
});
client.connect(process.argv[2] ?? "");
