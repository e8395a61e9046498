// Only type-checked. Each `@ts-expect-error` fails the check if its line compiles.

import WebSocketOfNode from "ws";

import {
  Chat,
  ClientMsg,
  decodeServerMsg,
  Kicked,
  Login,
  NetClient,
  Ping,
  Refusal,
  Say,
  ServerMsg,
} from "./generated/index.js";

export const clients = [WebSocket, WebSocketOfNode].map((it) => new NetClient(ServerMsg, ClientMsg, { WebSocket: it }));

export async function sets(): Promise<bigint | Refusal> {
  const client = new NetClient(ServerMsg, ClientMsg);
  client.send(Say, { text: "" });
  // @ts-expect-error The server sends this one.
  client.send(Chat, { from: "", text: "" });
  // @ts-expect-error Its field has the same type as that of `Say`, yet it is another message.
  client.send(Kicked, { reason: "" });
  // @ts-expect-error The value is that of another message.
  client.send(Say, { reason: "" });
  // @ts-expect-error The client sends this one.
  client.on(Say, () => {});
  // @ts-expect-error It has no reply.
  await client.call(Say, { text: "" });
  // @ts-expect-error The server sends this one.
  client.setHeartbeat(Kicked, { reason: "" });
  // @ts-expect-error The reply is not in the set that this client receives.
  await new NetClient(ClientMsg, ClientMsg).call(Login, { token: "" });
  await client.call(Ping, { request: 0 });
  const { result } = await client.call(Login, { token: "" }, 1000);
  return result.$kind === "Ok" ? result.value.gold : result.error;
}

// @ts-expect-error The enum has no such tag.
export const refusal: Refusal = 2;

export function exhaustive(received: ReturnType<typeof decodeServerMsg>): string {
  switch (received.$kind) {
    case "Chat":
      return received.message.text;
    case "Kicked":
    case "LoginReply":
    case "Moving":
    case "Ping":
    case "PlayerMsg":
    case "Snapshot":
      return "";
    default:
      return received satisfies never;
  }
}

export function incomplete(received: ServerMsg): void {
  // @ts-expect-error Other messages are left.
  if (received.$kind !== "Chat") received satisfies never;
}
