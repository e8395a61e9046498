// Seeded pools of messages, and the game trace.

import { type Chat, type NetFrame, type Player, type Scene, Synced, World } from "./generated/index.js";
import { bodiesInHex, deltasInHex, syncFramesInHex } from "./generated/trace.js";

const POOL_SIZE = 256;
const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ     ";

let seed = 1;

function randomBelow(limit: number): number {
  seed = (seed * 48_271) % 0x7fff_ffff;
  return seed % limit;
}

function text(length: number, codeUnit: () => number): string {
  return String.fromCharCode(...Array.from({ length }, codeUnit));
}

const ascii = (length: number): string => text(length, () => LETTERS.charCodeAt(randomBelow(LETTERS.length)));
const chinese = (length: number): string => text(length, () => 0x4e00 + randomBelow(0x5000));
const pool = <T>(make: () => T): T[] => Array.from({ length: POOL_SIZE }, make);

/** 27 bytes each. */
export const players = pool<Player>(() => ({
  id: randomBelow(1e6),
  data: { name: ascii(11), atk: randomBelow(5000), lev: randomBelow(100) },
}));
export const asciiChats = pool<Chat>(() => ({ from: randomBelow(1e6), text: ascii(40 + randomBelow(81)) }));
export const chineseChats = pool<Chat>(() => ({ from: randomBelow(1e6), text: chinese(14 + randomBelow(27)) }));

const fromHex = (hex: string) => Uint8Array.from(hex.match(/../g)!, (digits) => parseInt(digits, 16));

/** Each tick's state, from its ordinary encoding. */
export const worlds = bodiesInHex.map((hex) => structuredClone(World.decode(fromHex(hex))));

/** A whole state, and then each tick's changes. */
export const deltas = deltasInHex.map(fromHex);

/** The table of shapes, a whole state, and then each tick's changes. */
export const syncFrames = syncFramesInHex.map((hex): NetFrame => ({
  hasId: true,
  id: Synced.framing.controlId,
  group: 0,
  spare: [],
  body: fromHex(hex),
}));

type Floats = [number, number, number, number];
const vec3 = ([x, y, z]: Floats) => ({ x, y, z });
const quat = ([x, y, z, w]: Floats) => ({ x, y, z, w });

/** The first 200 entities of some ticks of the trace, as floats. */
export const scenes: Scene[] = worlds
  .filter(({ tick }) => tick % 30 === 0)
  .map(({ tick, entities }) => ({
    tick,
    units: [...entities].slice(0, 200).map(([id, { kind, position, rotation, velocity, health, grounded, name }]) => ({
      id,
      kind,
      position: vec3(position as Floats),
      rotation: quat(rotation as Floats),
      velocity: vec3(velocity as Floats),
      health,
      grounded,
      name,
    })),
  }));
