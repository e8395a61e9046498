// glam's vectors and quaternions.

import type { Codec } from "./codec.js";

/** A vector of two components. */
export interface NetVec2<T = number> {
  x: T;
  y: T;
}

/** A vector of three components. */
export interface NetVec3<T = number> extends NetVec2<T> {
  z: T;
}

/** A vector of four components, or a quaternion. */
export interface NetVec4<T = number> extends NetVec3<T> {
  w: T;
}

function vector<T, V>(array: Codec<T[]>, toVector: (items: T[]) => V, toArray: (value: V) => T[]): Codec<V> {
  return {
    size: array.size,
    read: (reader) => toVector(array.read(reader)),
    write: (writer, value) => array.write(writer, toArray(value)),
  };
}

/** A vector that is sent as an array of two components. */
export function vec2<T>(array: Codec<T[]>): Codec<NetVec2<T>> {
  return vector(
    array,
    ([x, y]) => ({ x, y }) as NetVec2<T>,
    ({ x, y }) => [x, y],
  );
}

/** A vector that is sent as an array of three components. */
export function vec3<T>(array: Codec<T[]>): Codec<NetVec3<T>> {
  return vector(
    array,
    ([x, y, z]) => ({ x, y, z }) as NetVec3<T>,
    ({ x, y, z }) => [x, y, z],
  );
}

/** A vector or quaternion that is sent as an array of four components. */
export function vec4<T>(array: Codec<T[]>): Codec<NetVec4<T>> {
  return vector(
    array,
    ([x, y, z, w]) => ({ x, y, z, w }) as NetVec4<T>,
    ({ x, y, z, w }) => [x, y, z, w],
  );
}
