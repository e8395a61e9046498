/** What went wrong. Where Rust has the same error, it has the same name. Later releases may add kinds. */
export type NetErrorKind =
  | "Truncated"
  | "TrailingBytes"
  | "NegativeLength"
  | "TooLong"
  | "InvalidUtf8"
  | "UnknownTag"
  | "Duplicate"
  | "Invalid"
  | "DepthLimit"
  | "MemoryLimit"
  | "UnknownId"
  | "MissingId"
  | "BadHeader"
  | "FrameTooLarge"
  | "IdOutOfRange"
  | "WrongBaseline"
  | "TimedOut"
  | "Disconnected";

/**
 * Why bytes could not be read, a value could not be written, or a call got no reply.
 *
 * Its message reads like `PlayerMsg(1001).data.name at byte 4: needs 500 bytes, 12 left`.
 */
export class NetError extends Error {
  override readonly name = "NetError";
  readonly kind: NetErrorKind;
  /** The field at fault, by its name in the schema, such as `data.items[3]`. Empty if there is none. */
  readonly path: string;
  /** Where the bad value starts, counted from the start of the body. Only reading sets it. */
  readonly offset: number | undefined;

  constructor(kind: NetErrorKind, message: string, path = "", offset?: number) {
    super(message);
    this.kind = kind;
    this.path = path;
    this.offset = offset;
  }
}

/** What codecs throw. It collects the field path on its way out, and then becomes a `NetError`. */
export class Fault {
  readonly kind: NetErrorKind;
  readonly reason: string;
  readonly offset: number | undefined;
  /** The parts of the path, innermost first, such as `[3]` and `.items`. */
  readonly steps: string[] = [];

  constructor(kind: NetErrorKind, reason: string, offset?: number) {
    this.kind = kind;
    this.reason = reason;
    this.offset = offset;
  }
}

/** How many steps a message shows at each end of a long path. */
const SHOWN_STEPS = 8;

/** The engine throws its own errors for a missing object, and for a value that contains itself. */
function toFault(error: unknown): Fault {
  return error instanceof Fault ? error : new Fault("Invalid", String(error));
}

/** Adds a field's name, or an item's index, to the path of a caught error. An empty name adds nothing. */
export function within(error: unknown, step: string | number): Fault {
  const fault = toFault(error);
  if (step !== "") fault.steps.push(typeof step === "string" ? `.${step}` : `[${step}]`);
  return fault;
}

/** Returns the error that users see. `owner` names the type that was being read or written. */
export function toNetError(error: unknown, owner: string): NetError {
  const { kind, reason, offset, steps } = toFault(error);
  const path = steps.reverse().join("").replace(/^\./, "");
  if (steps.length > 2 * SHOWN_STEPS) steps.splice(SHOWN_STEPS, steps.length - 2 * SHOWN_STEPS, "..");
  const position = offset === undefined ? "" : ` at byte ${offset}`;
  return new NetError(kind, `${owner}${steps.join("")}${position}: ${reason}`, path, offset);
}

/** Throws for a value that cannot be written. `expected` is a phrase such as "a string". */
export function refuse(value: unknown, expected: string): never {
  const isShort = typeof value === "number" || value === undefined || value === null;
  const found = isShort ? value : typeof value === "bigint" ? `${value}n` : `this ${typeof value}`;
  throw new Fault("Invalid", `${found} is not ${expected}`);
}

/** Returns text such as "1 byte" or "3 bytes". */
export function byteCount(count: number): string {
  return `${count} byte${count === 1 ? "" : "s"}`;
}
