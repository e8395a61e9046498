// Plays against tests/typescript/server.rs over real sockets, in Node, a page or a worker.

import {
  ClientMsg,
  DeltaDecoder,
  Kicked,
  Login,
  LoginReply,
  type NetCallError,
  NetClient,
  type NetClientOptions,
  Ping,
  PlayerMsg,
  Say,
  ServerMsg,
  Snapshot,
  World,
} from "./generated/index.js";
import { awaitEachEvent } from "./order.js";

/** Long enough for a loaded machine. */
const TIMEOUT_MS = 60_000;

/** Returns a promise of the next event of one of the client's `on` methods. */
function next<T = void>(subscribe: (handler: (value: T) => void) => unknown): Promise<T> {
  return new Promise((resolve) => subscribe(resolve));
}

function failure({ kind, reason }: NetCallError): string {
  return `${kind} ${reason ?? ""}`.trim();
}

/** Returns a line for each thing that happened. */
export async function play(url: string, options: NetClientOptions = {}): Promise<string> {
  const log: unknown[] = [await awaitEachEvent()];
  const reconnect = { firstDelayMs: 50, maxDelayMs: 200 };
  const client = new NetClient(ServerMsg, ClientMsg, { ...options, connectTimeoutMs: TIMEOUT_MS, reconnect });
  const login = (token: string, timeoutMs = TIMEOUT_MS): Promise<string> =>
    client.call(Login, { token }, timeoutMs).then(({ result }) => {
      return result.$kind === "Ok" ? result.value.name : `refusal ${result.error}`;
    }, failure);
  const countSaid = async (): Promise<bigint> => {
    const { result } = await client.call(Login, { token: "" }, TIMEOUT_MS);
    return result.$kind === "Ok" ? result.value.gold : -1n;
  };

  const decoder = new DeltaDecoder(World);
  client.on(Snapshot, ({ world }) => decoder.apply(world));
  client.connect(`${url}/world?name=Al é`);
  client.send(PlayerMsg, { playerId: 1, data: { name: "\ufeff你好🎮", atk: 10, lev: 3 } });
  log.push(encodeURI((await next<PlayerMsg>((handler) => client.on(PlayerMsg, handler))).data.name));
  log.push(JSON.stringify([decoder.state?.tick, decoder.state?.entities.get(2)]));

  // Replies out of order, refused, never and late.
  await Promise.all(["hold", "release"].map(async (token) => log.push(await login(token))));
  log.push(await login("banned"), await login("never", 50), await login("hold", 50));
  const late = next<LoginReply>((handler) => client.on(LoginReply, handler));
  log.push(await login("release"), `late ${(await late).request}`);

  client.setHeartbeat(Ping, {}, 20);
  await next((handler) => client.on(Ping, () => handler()));
  log.push(`round trip ${typeof client.roundTripMs}`);

  // The connection is lost in mid-call, and the server restarts.
  const firstAttempt = next<number>((handler) => client.onReconnecting(handler));
  const connected = next((handler) => client.onConnected(handler));
  log.push(await login("crash"), `attempt ${await firstAttempt}`);
  await connected;
  log.push(await login("again"));

  // Nothing that was sent before `close` is lost, even if the connection was not open yet.
  const before = await countSaid();
  const leaver = new NetClient(ServerMsg, ClientMsg, { ...options, connectTimeoutMs: TIMEOUT_MS });
  leaver.connect(url);
  for (let count = 0; count < 2000; count++) leaver.send(Say, { text: "x".repeat(200) });
  await leaver.close();
  while ((await countSaid()) < before + 2000n);
  log.push(`said ${(await countSaid()) - before}`);

  client.on(Kicked, ({ reason }) => log.push(reason));
  client.send(Say, { text: "Buy gold!" });
  log.push(await next<string>((handler) => client.onDisconnected(handler)), client.state);
  return log.join("\n");
}
