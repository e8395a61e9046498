// Plays against each `url` of the page's query.

import { play } from "./echo.js";

const urls = new URLSearchParams(location.search).getAll("url");
const results = await Promise.all(urls.map((url) => play(new WebSocket(url, ["game"]))));
Object.assign(globalThis, { result: results.join("\n") });
