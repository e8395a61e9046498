// `watcher URL SEAT LAST_TICK` runs `watch` in Node.

import { WebSocket } from "ws";

import { planned, watch } from "./watch.js";

const [url = "", seat, lastTick] = process.argv.slice(2);
process.on("uncaughtException", (error) => {
  if (error !== planned) throw error;
});
console.log(await watch([url], Number(seat), Number(lastTick), { WebSocket }));
