import type { NetDelta } from "../codecs/lists.js";
import { Fault, NetError, toNetError } from "../errors.js";
import type { NetLimits } from "../reader.js";
import { Writer } from "../writer.js";
import { BitReader, PADDING } from "./bits.js";
import { deepCopy } from "./copy.js";
import type { Shape } from "./shape.js";

/** The first byte of a delta. */
const WHOLE_STATE = 0;
const CHANGES = 1;

/** A type that a `Delta` field holds. */
export interface NetDeltaType<T> {
  readonly name: string;
  /** @internal */
  readonly deltaShape: Shape<T>;
}

/** Makes a type usable with `DeltaDecoder`. */
export function withDelta<Type extends { name: string }, T>(type: Type, deltaShape: Shape<T>): Type & NetDeltaType<T> {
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
  /** A copy of the delta that is being applied, with padding. */
  private readonly input = new Writer();
  /** Holds the shadow of the state. */
  private readonly shadows: unknown[] = [];
  private current: T | undefined;
  private currentSequence: number | undefined;
  /** At least the memory that the state counts as. It is measured again only when this passes the limit. */
  private memoryBound = 0;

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
    const baseline = this.currentSequence;
    this.currentSequence = undefined;
    let wanted;
    try {
      const bits = this.readerOf(delta);
      const kind = bits.bits(8);
      if (kind > CHANGES) throw new Fault("Invalid", `a delta of kind ${kind} needs a newer netmsg`);
      const sequence = bits.bits(32);
      wanted = kind === WHOLE_STATE ? baseline : (sequence - bits.count()) >>> 0;
      if (wanted === baseline) {
        this.update(bits, kind);
        this.currentSequence = sequence;
        return this.current as T;
      }
    } catch (error) {
      // Half-read shadows must not be reused.
      this.shadows.length = 0;
      throw toNetError(error, `Delta<${this.type.name}>`);
    }
    this.currentSequence = baseline;
    throw new NetError("WrongBaseline", `the delta changes state ${wanted}, and the decoder has ${baseline ?? "none"}`);
  }

  private readerOf(delta: Uint8Array): BitReader {
    const { input } = this;
    input.clear();
    input.append(delta);
    input.take(PADDING);
    return new BitReader(input.buffer, input.view, delta.length, this.limits);
  }

  private update(bits: BitReader, kind: number): void {
    const shape = this.type.deltaShape;
    if (kind === WHOLE_STATE) {
      this.memoryBound = 0;
      this.current = shape.full(bits, this.shadows, 0);
    } else if (bits.flag()) {
      this.current = shape.change(bits, this.shadows, 0);
    }
    if (bits.bitsLeft() >= 8 || bits.bits(bits.bitsLeft()) !== 0) {
      throw new Fault("TrailingBytes", "bits are left over after the state");
    }
    this.memoryBound += bits.memory;
    if (this.memoryBound > bits.maxMemory) {
      this.memoryBound = shape.memory?.(this.shadows[0]) ?? 0;
      bits.memory = 0;
      bits.claim(this.memoryBound);
    }
  }
}
