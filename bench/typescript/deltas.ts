// Applies each tick of the game trace, with netmsg and with @colyseus/schema.

import { Decoder } from "@colyseus/schema";

import { flatten, floatPatches, State } from "./colyseus.js";
import { Arena, DeltaDecoder, type Entity, Synced, World } from "./generated/index.js";
import { syncedStates } from "./generated/runtime/sync/states.js";
import { assertHolds, keep, race, type Row } from "./race.js";
import { deltas, syncFrames, worlds } from "./workloads.js";

/** Each contender goes through the whole trace, and hands each tick's state to the game. */
function applyWithColyseus(onState: (state: InstanceType<typeof State>) => unknown = keep): void {
  const decoder = new Decoder(new State());
  for (const patch of floatPatches) {
    decoder.decode(patch);
    onState(decoder.state);
  }
}

function applyDeltas(onState: (state: World) => unknown = keep): void {
  const decoder = new DeltaDecoder(World);
  for (const delta of deltas) onState(decoder.apply(delta));
}

/** Does what a managed client does with the frames of `sync`. */
function applySyncFrames(onState: (state: World) => unknown = keep): void {
  const expand = syncedStates(Synced.framing.maxBody);
  for (const frame of syncFrames) {
    const whole = expand(frame);
    if (whole) onState(Arena.decode(whole.body)[0]);
  }
}

/** Checks a contender's state at each tick. `form` gives an entity of the trace as that contender has it. */
function check(
  name: string,
  apply: (onState: (state: { tick?: number; entities: Iterable<[unknown, unknown]> }) => void) => void,
  form: (entity: Entity) => unknown = (entity) => entity,
): void {
  let ticks = 0;
  apply((state) => {
    const { tick, entities } = worlds[ticks++]!;
    const place = `${name}, tick ${tick}`;
    const actual = new Map(Array.from(state.entities, ([id, entity]) => [Number(id), entity]));
    assertHolds({ tick: state.tick, size: actual.size }, { tick, size: entities.size }, place);
    for (const [id, entity] of entities) assertHolds(actual.get(id), form(entity), `${place}, entity ${id}`);
  });
  assertHolds(ticks, worlds.length, `${name}, the number of ticks`);
}

check("Colyseus", applyWithColyseus, flatten);
check("DeltaDecoder", applyDeltas);
check("sync", applySyncFrames);

function againstColyseus(name: string, netmsg: () => void): () => Row {
  return () => race(name, worlds.length, { Colyseus: applyWithColyseus, netmsg });
}

export const stateRaces = [
  againstColyseus("`DeltaDecoder`: apply an arena tick", applyDeltas),
  againstColyseus("sync: patch and decode an arena tick", applySyncFrames),
];
