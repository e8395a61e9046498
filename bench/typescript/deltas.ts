// Applies each tick of the game trace, with netmsg and with @colyseus/schema.

import { Decoder, Encoder, schema, t } from "@colyseus/schema";

import { DeltaDecoder, type Entity, World } from "./generated/index.js";
import { assertHolds, race, type Row } from "./race.js";
import { deltas, worlds } from "./workloads.js";

const float = () => t.float32();

/** An entity with its vectors as single fields, which spares Colyseus an object for each. */
const FlatEntity = schema(
  {
    kind: t.uint8(),
    ...{ x: float(), y: float(), z: float(), vx: float(), vy: float(), vz: float() },
    ...{ qx: float(), qy: float(), qz: float(), qw: float() },
    health: t.uint16(),
    grounded: t.boolean(),
    firing: t.boolean(),
    crouched: t.boolean(),
    name: t.string(),
  },
  "Entity",
);
const State = schema({ tick: t.uint32(), entities: t.map(FlatEntity) }, "State");

function flatten({ position: [x, y, z], velocity: [vx, vy, vz], rotation: [qx, qy, qz, qw], ...rest }: Entity) {
  return { ...rest, x, y, z, vx, vy, vz, qx, qy, qz, qw };
}

/** Returns Colyseus's whole state, and then its changes for each tick. */
function colyseusPatches(): Uint8Array[] {
  Encoder.BUFFER_SIZE = 64 << 10;
  const state = new State();
  const encoder = new Encoder(state);
  return worlds.map(({ tick, entities }, index) => {
    state.tick = tick;
    for (const id of Array.from(state.entities.keys())) if (!entities.has(Number(id))) state.entities.delete(id);
    for (const [id, entity] of entities) {
      if (!state.entities.has(`${id}`)) state.entities.set(`${id}`, new FlatEntity());
      Object.assign(state.entities.get(`${id}`)!, flatten(entity));
    }
    const patch = new Uint8Array(index === 0 ? encoder.encodeAll() : encoder.encode());
    encoder.discardChanges();
    return patch;
  });
}

const patches = colyseusPatches();

function applyWithColyseus() {
  const decoder = new Decoder(new State());
  for (const patch of patches) decoder.decode(patch);
  return decoder.state;
}

function applyWithNetmsg(): World {
  const decoder = new DeltaDecoder(World);
  for (const delta of deltas) decoder.apply(delta);
  return decoder.state!;
}

const ours = applyWithNetmsg().entities;
const theirs = applyWithColyseus().entities;
assertHolds(theirs.size, ours.size, "the number of entities");
for (const [id, entity] of ours) assertHolds(theirs.get(`${id}`), flatten(entity), `entity ${id}`);

export function deltaRace(): Row {
  return race("a tick of the arena", deltas.length, { Colyseus: applyWithColyseus, netmsg: applyWithNetmsg });
}
