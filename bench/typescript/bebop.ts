// The messages as Bebop structs: calls of its runtime, written by hand in the way that its compiler writes them.

import { BebopView } from "bebop";

import type { Chat, NetVec3, Player, Scene, Unit } from "./generated/index.js";

function codec<T>(write: (view: BebopView, value: T) => void, read: (view: BebopView) => T) {
  return {
    encode(value: T): Uint8Array {
      const view = BebopView.getInstance();
      view.startWriting();
      write(view, value);
      return view.toArray();
    },
    decode(bytes: Uint8Array): T {
      const view = BebopView.getInstance();
      view.startReading(bytes);
      return read(view);
    },
  };
}

export const player = codec<Player>(
  (view, { id, data }) => {
    view.writeInt32(id);
    view.writeString(data.name);
    view.writeInt32(data.atk);
    view.writeInt32(data.lev);
  },
  (view) => ({ id: view.readInt32(), data: { name: view.readString(), atk: view.readInt32(), lev: view.readInt32() } }),
);

export const chat = codec<Chat>(
  (view, { from, text }) => {
    view.writeUint32(from);
    view.writeString(text);
  },
  (view) => ({ from: view.readUint32(), text: view.readString() }),
);

function writeVec3(view: BebopView, { x, y, z }: NetVec3): void {
  view.writeFloat32(x);
  view.writeFloat32(y);
  view.writeFloat32(z);
}

function readVec3(view: BebopView): NetVec3 {
  return { x: view.readFloat32(), y: view.readFloat32(), z: view.readFloat32() };
}

function writeUnit(view: BebopView, unit: Unit): void {
  view.writeUint32(unit.id);
  view.writeByte(unit.kind);
  writeVec3(view, unit.position);
  view.writeFloat32(unit.rotation.x);
  view.writeFloat32(unit.rotation.y);
  view.writeFloat32(unit.rotation.z);
  view.writeFloat32(unit.rotation.w);
  writeVec3(view, unit.velocity);
  view.writeUint16(unit.health);
  view.writeByte(Number(unit.grounded));
  view.writeString(unit.name);
}

function readUnit(view: BebopView): Unit {
  return {
    id: view.readUint32(),
    kind: view.readByte(),
    position: readVec3(view),
    rotation: { x: view.readFloat32(), y: view.readFloat32(), z: view.readFloat32(), w: view.readFloat32() },
    velocity: readVec3(view),
    health: view.readUint16(),
    grounded: view.readByte() !== 0,
    name: view.readString(),
  };
}

export const scene = codec<Scene>(
  (view, { tick, units }) => {
    view.writeUint32(tick);
    view.writeUint32(units.length);
    for (const unit of units) writeUnit(view, unit);
  },
  (view) => {
    const tick = view.readUint32();
    const units: Unit[] = [];
    for (let left = view.readUint32(); left > 0; left--) units.push(readUnit(view));
    return { tick, units };
  },
);
