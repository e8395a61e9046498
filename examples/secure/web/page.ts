// Chats from a browser. Open index.html?server=wss://localhost:8443, or leave the query out for plain ws.

import { ClientMsg, Heartbeat, NetClient, Said, Say, ServerMsg } from "./generated/index.js";

const lines = document.querySelector("ul")!;
const input = document.querySelector("input")!;

function show(line: string): void {
  lines.append(Object.assign(document.createElement("li"), { textContent: line }));
}

const client = new NetClient(ServerMsg, ClientMsg);
client.setHeartbeat(Heartbeat, {});
client.on(Said, (said) => show(`${said.transport}: ${said.text}`));
client.onDisconnected((reason) => show(`disconnected: ${reason}`));
client.connect(new URLSearchParams(location.search).get("server") ?? "ws://127.0.0.1:8080");

document.querySelector("form")!.addEventListener("submit", (event) => {
  event.preventDefault();
  client.send(Say, { text: input.value });
  input.value = "";
});
