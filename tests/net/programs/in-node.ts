// `in-node URL...` plays against each URL with the package `ws`, and forges an address. It trusts `$PEM`.

import { WebSocket } from "ws";

import { play } from "./echo.js";

const options = { ca: process.env["PEM"], headers: { "X-Forwarded-For": "192.0.2.66, \u00ff" } };
const results = await Promise.all(process.argv.slice(2).map((url) => play(new WebSocket(url, ["game"], options))));
console.log(results.join("\n"));
