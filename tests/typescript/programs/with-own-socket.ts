// `with-own-socket URL` plays a session with the global `WebSocket` of Deno or a recent Node.

import process from "node:process";

import { play } from "./session.js";

console.log(await play(process.argv[2] ?? ""));
