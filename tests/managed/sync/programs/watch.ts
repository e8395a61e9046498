import {
  Ask,
  ClientMsg,
  Join,
  NetClient,
  type NetClientOptions,
  ServerMsg,
  Shapes,
  Viewed,
} from "./generated/index.js";

/** What some handlers throw. */
export const planned = new Error("a handler throws");

/** Does what `Watch` in Program.cs does, and returns the lines. */
export function watch(urls: string[], seat: number, lastTick: number, options: NetClientOptions): Promise<string> {
  const client = new NetClient(ServerMsg, ClientMsg, options);
  const lines: string[] = [];
  let [calls, finished] = [0, 0];
  return new Promise((resolve) => {
    function show(frame: Uint8Array, tick: number): void {
      lines.push(Array.from(frame, (byte) => byte.toString(16).padStart(2, "0")).join(""));
      client.sendUnreliable(Ask, { request: 0, number: lines.length });
      if (tick === lastTick && ++finished === 2) void client.close().then(() => resolve(lines.join("\n")));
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
    client.onConnected(() => client.send(Join, { seat }));
    client.connect(urls);
  });
}
