// Fills in the text beside the canvas.

import { colorOf } from "./draw.js";
import { NetProtocol, type Statistics, type World } from "./generated/index.js";

type Link = { url: string | undefined; isResuming: boolean; roundTripMs: number | null };

/** Sets an element's text. Names come from other players, so they are never written as HTML. */
export function show(id: string, text: string): void {
  document.getElementById(id)!.textContent = text;
}

export function showScores(world: World | undefined, me: number | undefined): void {
  if (!world) return;
  const { players, lastWinner } = world;
  const ranking = [...players].sort(([, a], [, b]) => b.score - a.score);
  const rows = ranking.map(([id, { name, score }]) => {
    const row = document.createElement("li");
    row.append(name, Object.assign(document.createElement("span"), { textContent: score }));
    row.classList.toggle("me", id === me);
    row.style.setProperty("--color", colorOf(id));
    row.style.setProperty("--progress", `${(100 * score) / NetProtocol.WINNING_SCORE}%`);
    return row;
  });
  document.getElementById("scores")!.replaceChildren(...rows);
  const lastRound = lastWinner === null ? "" : ` ${lastWinner} won the last round.`;
  show("round", `First to ${NetProtocol.WINNING_SCORE} gems wins.${lastRound}`);
}

export function showLink({ url, isResuming, roundTripMs }: Link): void {
  const ping = roundTripMs === null ? "-" : `${roundTripMs.toFixed(0)} ms`;
  show("ping", isResuming ? "link lost" : ping);
  show("transport", !url ? "-" : url.startsWith("https") ? "WebTransport" : "WebSocket");
}

let bytesBefore = 0;

/** The server sends these once a second. */
export function showStatistics({ clients, rooms, bytesSentPerSecond, bytesSentToYou }: Statistics): void {
  show("receiving", formatRate(Math.max(bytesSentToYou - bytesBefore, 0)));
  bytesBefore = bytesSentToYou;
  show("clients", `${clients}`);
  show("rooms", `${rooms}`);
  show("sending", formatRate(bytesSentPerSecond));
}

function formatRate(bytesPerSecond: number): string {
  return `${Math.round(bytesPerSecond).toLocaleString("en")} B/s`;
}
