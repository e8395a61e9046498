// `in-node URL` plays a session. The process then ends by itself, unless a timer or socket was left open.

import WebSocket from "ws";

import { play } from "./session.js";

console.log(await play(process.argv[2] ?? "", { WebSocket }));
