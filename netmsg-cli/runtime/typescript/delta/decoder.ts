import type { Codec } from "../codecs/codec.js";
import type { NetDelta } from "../codecs/lists.js";
import { Fault, NetError, toNetError } from "../errors.js";
import { type NetLimits, sharedReader } from "../reader.js";
import { beginBits, bits, endBits, golomb } from "../sync/bits.js";
import * as motion from "../sync/motion.js";
import { patch } from "../sync/patcher.js";
import { readTable, type Shape } from "../sync/shapes.js";
import { deepCopy } from "./copy.js";
import { deltaLayout } from "./layout.js";
import { updated } from "./update.js";

/** The first byte of a delta. */
const WHOLE_STATE = 0;
const CHANGES = 1;

/** A type that a `Delta` field holds. */
export interface NetDeltaType<T> {
  readonly name: string;
  /** @internal */
  readonly deltaShape: () => readonly [root: Shape, codec: Codec<T>];
}

/** Makes a type usable with `DeltaDecoder`. `table` holds its shapes. */
export function withDelta<Type extends { name: string }, T>(
  type: Type,
  codec: Codec<T>,
  table: number[],
): Type & NetDeltaType<T> {
  let root: Shape | undefined;
  function deltaShape(): [Shape, Codec<T>] {
    if (!root) beginBits(Uint8Array.from(table));
    return [(root ??= readTable()), codec];
  }
  return { ...type, deltaShape };
}

/**
 * Keeps a state up to date from the deltas that a server's `DeltaEncoder` makes.
 *
 * ```ts
 * const decoder = new DeltaDecoder(World);
 * client.on(Snapshot, (snapshot) => draw(decoder.apply(snapshot.world)));
 * ```
 */
export class DeltaDecoder<T> {
  private readonly type: NetDeltaType<T>;
  private readonly limits: NetLimits | undefined;
  /** The ordinary encoding of the state. The next delta changes this, and not what the game holds. */
  private bytes: Uint8Array | undefined;
  private current: T | undefined;
  private currentSequence: number | undefined;

  /** `limits` apply to the whole state, and not only to each change. */
  constructor(type: NetDeltaType<T>, limits?: NetLimits) {
    this.type = type;
    this.limits = limits;
  }

  /** The state. It is `undefined` before the first whole state, and after a malformed delta. */
  get state(): T | undefined {
    return this.currentSequence === undefined ? undefined : this.current;
  }

  /** The sequence number of `state`. */
  get sequence(): number | undefined {
    return this.currentSequence;
  }

  /** Returns a deep copy of `state`, which later deltas leave alone. Use it to interpolate. */
  copy(): T | undefined {
    return deepCopy(this.state) as T | undefined;
  }

  /**
   * Updates the state in place, and returns it. Throws a `NetError` of kind `WrongBaseline`, and changes
   * nothing, for changes to another state. After any other error only a whole state is accepted.
   */
  apply(delta: NetDelta<T>): T {
    const [root, codec] = this.type.deltaShape();
    const baseline = this.currentSequence;
    this.currentSequence = undefined;
    let wanted;
    try {
      beginBits(delta);
      const kind = bits(8);
      if (kind > CHANGES) throw new Fault("Invalid", `a delta of kind ${kind} needs a newer netmsg`);
      const sequence = bits(32);
      wanted = kind === WHOLE_STATE ? baseline : (sequence - golomb()) >>> 0;
      if (wanted === baseline) {
        const state = this.read(root, codec, kind === WHOLE_STATE ? undefined : this.bytes);
        this.current = updated(this.current, state) as T;
        this.currentSequence = sequence;
        return this.current;
      }
    } catch (error) {
      throw toNetError(error, `Delta<${this.type.name}>`);
    }
    this.currentSequence = baseline;
    throw new NetError("WrongBaseline", `the delta changes state ${wanted}, and the decoder has ${baseline ?? "none"}`);
  }

  /** Reads the rest of a delta, and decodes the whole state. */
  private read(root: Shape, codec: Codec<T>, baseline: Uint8Array | undefined): T {
    const { maxMemory, maxDepth } = sharedReader(new Uint8Array(), this.limits);
    motion.begin([]);
    if (baseline && !bits(1)) endBits();
    // Each level of the depth limit may be several shapes.
    else this.bytes = patch(root, baseline, deltaLayout, maxMemory, 4 * maxDepth + 64);
    return codec.read(sharedReader(this.bytes as Uint8Array, this.limits));
  }
}
