import { NetError } from "./errors.js";
import { type NetMessage, type NetValue, toNewArray } from "./types.js";
import type { Writer } from "./writer.js";

/** The width and byte order of a header's field. Those of 4 bytes are signed, and the others unsigned. */
export type NetHeaderInt = "u8" | "u16_le" | "u16_be" | "i32_le" | "i32_be";

/** One field of a header. A `spare` field plays no part in dispatch, and is written as 0. */
export type NetHeaderField = readonly [role: "len" | "id" | "group" | "spare", type: NetHeaderInt];

/** What a header's length counts: the body, all that follows the length, or the whole frame. */
export type NetLenCovers = "body" | "following" | "frame";

/** One message as it came from a stream, not yet decoded. */
export interface NetFrame {
  /** Whether the header has an id. If it has none, `id` is 0. */
  readonly hasId: boolean;
  readonly id: number;
  readonly group: number;
  /** The header's spare fields, in order. */
  readonly spare: readonly number[];
  /** A view of the bytes that the frame came in. Copy it to keep it. */
  readonly body: Uint8Array;
}

/** A header's field, with its place. */
interface Slot {
  readonly role: NetHeaderField[0];
  readonly offset: number;
  readonly width: number;
  readonly bigEndian: boolean;
  readonly max: number;
}

function getField({ offset, width, bigEndian }: Slot, bytes: Uint8Array, header: number): number {
  let value = 0;
  for (let index = 0; index < width; index++) {
    value = (value << 8) | (bytes[header + offset + (bigEndian ? index : width - 1 - index)] ?? 0);
  }
  return value;
}

function setField(
  { role, offset, width, bigEndian, max }: Slot,
  bytes: Uint8Array,
  header: number,
  value: number,
): void {
  if (width === 4 ? (value | 0) !== value : (value & max) !== value) {
    throw new NetError("IdOutOfRange", `${role} ${value} does not fit the header's ${8 * width} bits`);
  }
  for (let index = 0; index < width; index++) {
    bytes[header + offset + (bigEndian ? width - 1 - index : index)] = value >> (8 * index);
  }
}

/** The header that goes before each body, and the largest body allowed. Each generated set has one. */
export class Framing {
  /** The size of the header in bytes. */
  readonly headerLength: number;
  /** The largest body, sent or received. */
  readonly maxBody: number;
  private readonly slots: Slot[] = [];
  private readonly len: Slot;
  /** How many bytes of the header the length counts. */
  private readonly counted: number;

  /** `fields` need one `len`, and at most one `id` and one `group`. `maxBody` is lowered to what the length holds. */
  constructor(fields: readonly NetHeaderField[], covers: NetLenCovers = "body", maxBody: number = 1 << 20) {
    let offset = 0;
    for (const [role, type] of fields) {
      if (role !== "spare" && this.find(role)) throw new RangeError(`the header has two ${role} fields`);
      const width = type === "u8" ? 1 : type.startsWith("u16") ? 2 : 4;
      this.slots.push({
        role,
        offset,
        width,
        bigEndian: type.endsWith("be"),
        max: Math.min(256 ** width, 2 ** 31) - 1,
      });
      offset += width;
    }
    const len = this.find("len");
    if (!len) throw new RangeError("a header needs a len field");
    this.len = len;
    this.headerLength = offset;
    this.counted = { body: 0, following: offset - len.offset - len.width, frame: offset }[covers];
    this.maxBody = Math.min(maxBody, len.max - this.counted);
  }

  /** The id that a managed connection keeps for its control frames: the largest that the header can hold. */
  get controlId(): number {
    return this.find("id")?.max ?? 0;
  }

  /** Returns a message with its header, in a new array. */
  encode<Type extends NetMessage>(type: Type, message: NetValue<Type>): Uint8Array<ArrayBuffer> {
    return toNewArray((writer) => this.write(writer, type, message));
  }

  /** Appends a message with its header. After an error the writer is as it was. */
  write<Type extends NetMessage>(writer: Writer, type: Type, message: NetValue<Type>): void {
    this.writeFrame(writer, type, () => type.write(writer, message));
  }

  /** Appends a body that is encoded already, such as that of an unknown frame, with its header. */
  writeRaw(writer: Writer, frame: Pick<NetFrame, "group" | "id" | "body">): void {
    this.writeFrame(writer, frame, () => writer.append(frame.body));
  }

  /**
   * Returns the size of the frame that starts at `start`, or of a header if that is not whole yet.
   * Throws if the header's length is negative or too large.
   */
  frameLength(bytes: Uint8Array, start = 0): number {
    if (bytes.length - start < this.headerLength) return this.headerLength;
    const claimed = getField(this.len, bytes, start);
    if (claimed < this.counted) {
      throw new NetError(
        "BadHeader",
        `frame length ${claimed} is less than the ${this.counted} header bytes that it counts`,
      );
    }
    return this.headerLength + this.checkBody(claimed - this.counted);
  }

  /** Returns the frame that starts at `start`, or `undefined` if it is not whole yet. Throws as `frameLength`. */
  read(bytes: Uint8Array, start = 0): NetFrame | undefined {
    const end = start + this.frameLength(bytes, start);
    if (end > bytes.length) return undefined;
    const frame = {
      hasId: false,
      id: 0,
      group: 0,
      spare: [] as number[],
      body: bytes.subarray(start + this.headerLength, end),
    };
    for (const slot of this.slots) {
      if (slot.role === "spare") frame.spare.push(getField(slot, bytes, start));
      else if (slot.role !== "len") frame[slot.role] = getField(slot, bytes, start);
      frame.hasId ||= slot.role === "id";
    }
    return frame;
  }

  private find(role: Slot["role"]): Slot | undefined {
    return this.slots.find((slot) => slot.role === role);
  }

  private checkBody(size: number): number {
    if (size > this.maxBody) {
      throw new NetError("FrameTooLarge", `frame body of ${size} bytes is over the limit of ${this.maxBody}`);
    }
    return size;
  }

  private writeFrame(writer: Writer, { group, id }: Pick<NetFrame, "group" | "id">, writeBody: () => void): void {
    if (group !== 0 && !this.find("group"))
      throw new NetError("IdOutOfRange", `group ${group} needs a header with a group`);
    const header = writer.take(this.headerLength);
    try {
      writeBody();
      const len = this.checkBody(writer.length - header - this.headerLength) + this.counted;
      const values = { len, id, group, spare: 0 };
      for (const slot of this.slots) setField(slot, writer.array, header, values[slot.role]);
    } catch (error) {
      writer.length = header;
      throw error;
    }
  }
}
