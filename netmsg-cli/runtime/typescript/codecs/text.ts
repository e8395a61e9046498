// Strings and `char`.

import { Fault, refuse } from "../errors.js";
import type { Reader } from "../reader.js";
import { type Codec, fixed } from "./codec.js";
import { checkMax, type Len, lenI32, setCount } from "./lengths.js";

// Without these options a decoder hides invalid text, and drops a leading byte order mark.
const STRICT = { fatal: true, ignoreBOM: true };
const utf8Decoder = /* @__PURE__ */ new TextDecoder("utf-8", STRICT);
const utf8Encoder = /* @__PURE__ */ new TextEncoder();

/** The most UTF-8 bytes that one UTF-16 code unit becomes. */
const MAX_BYTES_PER_UNIT = 3;

/** Up to this many bytes, a loop is faster than a call of `TextDecoder`. */
const MAX_SHORT = 12;

function checkString(value: string): string {
  return typeof value === "string" ? value : refuse(value, "a string");
}

/** `TextEncoder` would silently replace an unpaired surrogate. */
function checkSurrogates(value: string): void {
  // The cast spares users from adding ES2024 to their `lib`.
  const isWellFormed = (value as string & { isWellFormed(): boolean }).isWellFormed();
  if (!isWellFormed) throw new Fault("Invalid", "the text has an unpaired surrogate");
}

/** Reads a count, moves past that many bytes, and returns where they begin. */
function takeText(reader: Reader, len: Len, max: number): number {
  const start = reader.position;
  const size = checkMax(len.read(reader), max, "bytes", start);
  reader.require(size, start);
  const at = reader.take(size);
  reader.claim(size);
  return at;
}

/** Returns the text from `at` to the reader's position, if it is short and all ASCII. */
function shortAscii({ view, position }: Reader, at: number): string | undefined {
  if (position - at > MAX_SHORT) return undefined;
  let text = "";
  for (; at < position; at++) {
    const byte = view.getUint8(at);
    if (byte >= 0x80) return undefined;
    text += String.fromCharCode(byte);
  }
  return text;
}

function decodeFrom(decoder: typeof utf8Decoder, { buffer, position }: Reader, at: number): string {
  return decoder.decode(new Uint8Array(buffer, at, position - at));
}

/** A UTF-8 string of at most `max` bytes. */
export function utf8(len: Len, max = Infinity): Codec<string> {
  return {
    read(reader) {
      const start = reader.position;
      const at = takeText(reader, len, max);
      try {
        return shortAscii(reader, at) ?? decodeFrom(utf8Decoder, reader, at);
      } catch {
        throw new Fault("InvalidUtf8", "invalid UTF-8", start);
      }
    },
    write(writer, value) {
      const room = MAX_BYTES_PER_UNIT * checkString(value).length;
      const at = writer.take(len.width + room);
      const textStart = at + len.width;
      const { written } = utf8Encoder.encodeInto(value, new Uint8Array(writer.buffer, textStart, room));
      // Text with one byte for each code unit is ASCII, which has no surrogates.
      if (written !== value.length) checkSurrogates(value);
      writer.length = textStart + written;
      setCount(writer, at, written, len, max, "bytes");
    },
  };
}

/** The usual string: an `i32` count, then UTF-8. */
export const string: Codec<string> = /* @__PURE__ */ utf8(lenI32);

/** A little-endian UTF-16 string of at most `max` bytes. */
export function utf16(len: Len, max = Infinity): Codec<string> {
  const decoder = new TextDecoder("utf-16le", STRICT);
  return {
    read(reader) {
      const start = reader.position;
      const at = takeText(reader, len, max);
      try {
        return decodeFrom(decoder, reader, at);
      } catch {
        throw new Fault("Invalid", "invalid UTF-16", start);
      }
    },
    write(writer, value) {
      checkSurrogates(checkString(value));
      setCount(writer, writer.take(len.width), 2 * value.length, len, max, "bytes");
      const at = writer.take(2 * value.length);
      for (let index = 0; index < value.length; index++) {
        writer.view.setUint16(at + 2 * index, value.charCodeAt(index), true);
      }
    },
  };
}

function isScalarValue(code: number): boolean {
  return code < 0xd800 || (code > 0xdfff && code <= 0x10_ffff);
}

/** One Unicode scalar value, as a string. */
export const char: Codec<string> = /* @__PURE__ */ fixed(
  4,
  (view, at) => {
    const code = view.getUint32(at, true);
    if (!isScalarValue(code)) throw new Fault("Invalid", `0x${code.toString(16)} is not a Unicode scalar value`, at);
    return String.fromCodePoint(code);
  },
  (view, at, value) => {
    const code = checkString(value).codePointAt(0) ?? 0;
    if (!isScalarValue(code) || String.fromCodePoint(code) !== value) refuse(value, "one Unicode scalar value");
    view.setUint32(at, code, true);
  },
);
