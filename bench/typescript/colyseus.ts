// The game trace as @colyseus/schema sends it.

import { Encoder, schema, t } from "@colyseus/schema";

import type { Entity } from "./generated/index.js";
import { worlds } from "./workloads.js";

const float = () => t.float32();
const withinMeters = (limit: number) => t.quantized({ min: -limit, max: limit });

const otherFields = () => ({
  kind: t.uint8(),
  health: t.uint16(),
  grounded: t.boolean(),
  firing: t.boolean(),
  crouched: t.boolean(),
  name: t.string(),
});

/** An entity with its vectors as single fields, which spares Colyseus an object for each. */
const FlatEntity = schema(
  {
    ...{ x: float(), y: float(), z: float(), vx: float(), vy: float(), vz: float() },
    ...{ qx: float(), qy: float(), qz: float(), qw: float() },
    ...otherFields(),
  },
  "Entity",
);
export const State = schema({ tick: t.uint32(), entities: t.map(FlatEntity) }, "State");

/** The same in the fewest bytes. Its 16 bits make positions a little coarser than netmsg's. */
const PackedEntity = schema(
  {
    ...{ x: withinMeters(512), y: withinMeters(512), z: withinMeters(512) },
    ...{ vx: withinMeters(64), vy: withinMeters(64), vz: withinMeters(64) },
    rotation: t.uint32(),
    ...otherFields(),
  },
  "PackedEntity",
);
const PackedState = schema({ tick: t.uint32(), entities: t.map(PackedEntity) }, "PackedState");

export function flatten({ position: [x, y, z], velocity: [vx, vy, vz], rotation: [qx, qy, qz, qw], ...rest }: Entity) {
  return { ...rest, x, y, z, vx, vy, vz, qx, qy, qz, qw };
}

function pack({ position: [x, y, z], velocity: [vx, vy, vz], rotation, ...rest }: Entity) {
  const magnitudes = rotation.map(Math.abs);
  const largest = magnitudes.indexOf(Math.max(...magnitudes));
  const smallestThree = rotation
    .filter((_, index) => index !== largest)
    .reduce((bits, part) => bits * 1024 + Math.round(part * Math.sign(rotation[largest]!) * 722) + 511, largest);
  return { ...rest, x, y, z, vx, vy, vz, rotation: smallestThree };
}

/** Returns the whole state, and then the changes of each tick. */
function patchesOf<Kept extends object>(
  state: { tick?: number; entities: Map<string, Kept> } & ConstructorParameters<typeof Encoder>[0],
  Kept: new () => Kept,
  form: (entity: Entity) => object,
): Uint8Array[] {
  Encoder.BUFFER_SIZE = 64 << 10;
  const encoder = new Encoder(state);
  return worlds.map(({ tick, entities }, index) => {
    state.tick = tick;
    for (const id of Array.from(state.entities.keys())) if (!entities.has(Number(id))) state.entities.delete(id);
    for (const [id, entity] of entities) {
      if (!state.entities.has(`${id}`)) state.entities.set(`${id}`, new Kept());
      Object.assign(state.entities.get(`${id}`)!, form(entity));
    }
    const patch = new Uint8Array(index === 0 ? encoder.encodeAll() : encoder.encode());
    encoder.discardChanges();
    return patch;
  });
}

export const floatPatches = patchesOf(new State(), FlatEntity, flatten);
export const packedPatches = patchesOf(new PackedState(), PackedEntity, pack);
