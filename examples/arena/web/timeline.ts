// Turns 30 snapshots a second into smooth motion. It shows the world slightly in the past, so that there is
// a snapshot on each side of the moment shown, and interpolates between the two.

import { NetProtocol, type Player, type World } from "./generated/index.js";

export type Point = Player["position"];

/** How far the picture lags behind the newest snapshot. A snapshot may be almost this late without a stutter. */
const DELAY_TICKS = 3;
/** How many snapshots are kept. The older ones are for the players' trails. */
const HISTORY = 30;
/** The share of its error that the clock makes up at each snapshot. A small share hides jitter. */
const CLOCK_CORRECTION = 0.05;

export class Timeline {
  /** The moment that is shown, in ticks and fractions of a tick. */
  tick = 0;
  private readonly worlds: World[] = [];
  private lastFrameMs: number | undefined;

  add(world: World): void {
    this.worlds.push(world);
    if (this.worlds.length > HISTORY) this.worlds.shift();
    const error = world.tick - DELAY_TICKS - this.tick;
    const isFarOff = Math.abs(error) > 2 * DELAY_TICKS;
    this.tick += isFarOff ? error : error * CLOCK_CORRECTION;
  }

  /** Moves the clock on, but never past the newest snapshot. Call it once for each frame. */
  advance(nowMs: number): void {
    const seconds = (nowMs - (this.lastFrameMs ?? nowMs)) / 1000;
    this.lastFrameMs = nowMs;
    this.tick = Math.min(this.tick + seconds * NetProtocol.TICK_RATE, this.worlds.at(-1)?.tick ?? 0);
  }

  /** The last snapshot at or before `tick`, or else the oldest. */
  worldAt(tick: number): World | undefined {
    return this.worlds.filter((world) => world.tick <= tick).at(-1) ?? this.worlds[0];
  }

  /** Where a player was at `tick`, if the player was in the room. */
  positionAt(id: number, tick: number): Point | undefined {
    const before = this.worldAt(tick);
    const after = this.worlds.find((world) => world.tick > tick);
    const from = before?.players.get(id)?.position;
    const to = after?.players.get(id)?.position;
    if (!before || !after || before === after || !from || !to) return from;
    // The two may be several ticks apart, since the server skips a client that is behind.
    const share = (tick - before.tick) / (after.tick - before.tick);
    return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
  }
}
