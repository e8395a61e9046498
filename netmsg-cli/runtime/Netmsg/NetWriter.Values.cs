namespace Netmsg
{
    using System;
    using System.Runtime.CompilerServices;
    using System.Text;

    // What generated code calls for each field.
    public sealed partial class NetWriter
    {
        // Up to here, a loop over ASCII text beats a call of the encoder.
        private const int ShortText = 64;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void WriteByte(byte value)
        {
            int at = Advance(1);
            buffer[at] = value;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void WriteInt16(short value)
        {
            int at = Advance(2);
            byte[] bytes = buffer;
            bytes[at] = unchecked((byte)value);
            bytes[at + 1] = unchecked((byte)(value >> 8));
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void WriteInt32(int value)
        {
            int at = Advance(4);
            Put(buffer, at, value);
        }

        internal void WriteInt64(long value)
        {
            int at = Advance(8);
            Put(buffer, at, unchecked((int)value));
            Put(buffer, at + 4, (int)(value >> 32));
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void WriteSingle(float value) => WriteInt32(new SingleBits { Value = value }.Bits);

        internal void WriteDouble(double value) => WriteInt64(BitConverter.DoubleToInt64Bits(value));

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void WriteBool(bool value) => WriteByte(value ? (byte)1 : (byte)0);

        internal void WriteSByte(sbyte value) => WriteByte(unchecked((byte)value));

        internal void WriteUInt16(ushort value) => WriteInt16(unchecked((short)value));

        internal void WriteUInt32(uint value) => WriteInt32(unchecked((int)value));

        internal void WriteUInt64(ulong value) => WriteInt64(unchecked((long)value));

        internal void WriteCodePoint(CodePoint value) => WriteInt32(value.Value);

        internal void WriteUnit(Unit value) { }

        internal void WriteU128(U128 value)
        {
            WriteUInt64(value.Low);
            WriteUInt64(value.High);
        }

        internal void WriteI128(I128 value)
        {
            WriteUInt64(value.Low);
            WriteInt64(value.High);
        }

        internal void WriteString(string value, Len len = Len.I32, int max = Wire.NoMax)
        {
            value = value ?? "";
            if (value.Length <= ShortText && value.Length <= max && TryWriteAscii(value, len)) return;
            try
            {
                WriteUtf8(value, len, max);
            }
            catch (EncoderFallbackException)
            {
                throw new NetException(NetError.InvalidText, "has half of a surrogate pair, which UTF-8 cannot hold");
            }
        }

        internal void WriteCount(int count, Len len, int max = Wire.NoMax, string unit = "items")
        {
            if (count > max) throw Wire.OverMax(count, unit, max);
            switch (len)
            {
                case Len.U8:
                    if (count > byte.MaxValue) throw Unsendable(count, unit, "u8", byte.MaxValue);
                    WriteByte((byte)count);
                    break;
                case Len.I16:
                    if (count > short.MaxValue) throw Unsendable(count, unit, "i16", short.MaxValue);
                    WriteInt16((short)count);
                    break;
                case Len.U16:
                    if (count > ushort.MaxValue) throw Unsendable(count, unit, "u16", ushort.MaxValue);
                    WriteUInt16((ushort)count);
                    break;
                case Len.I32:
                case Len.U32:
                    WriteInt32(count);
                    break;
            }
        }

        /// <summary>Copies an array of numbers. Every platform of Unity is little-endian.</summary>
        internal void WriteBlock(Array numbers, int offset, long byteCount)
        {
            if (byteCount == 0) return;
            if (byteCount > buffer.Length - position) Grow(byteCount);
            System.Buffer.BlockCopy(numbers, offset, buffer, position, (int)byteCount);
            position += (int)byteCount;
        }

        internal void RequireLength(Array items, int length)
        {
            int actual = items == null ? 0 : items.Length;
            if (actual != length)
                throw new NetException(NetError.InvalidValue, "has " + actual + " items, and must have " + length);
        }

        internal void RefuseEmptyType()
        {
            throw new NetException(NetError.InvalidValue, "its enum has no variant that can be sent");
        }

        internal void Enter() => limits.CheckDepth(++depth, -1);

        internal void Leave() => depth--;

        internal int BeginSized() => Advance(4);

        internal void EndSized(int start) => Put(buffer, start, position - start - 4);

        /// <summary>Makes room, and gives its place. Read `buffer` only afterwards.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private int Advance(int count)
        {
            int at = position;
            if (count > buffer.Length - at) Grow(count);
            position = at + count;
            return at;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal static void Put(byte[] bytes, int at, int value)
        {
            unchecked
            {
                bytes[at] = (byte)value;
                bytes[at + 1] = (byte)(value >> 8);
                bytes[at + 2] = (byte)(value >> 16);
                bytes[at + 3] = (byte)(value >> 24);
            }
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private static void PutSingle(byte[] bytes, int at, float value) => Put(bytes, at, new SingleBits { Value = value }.Bits);

        private bool TryWriteAscii(string value, Len len)
        {
            if (value.Length > 0 && value[value.Length - 1] > 0x7F) return false;
            int start = position;
            WriteCount(value.Length, len);
            int at = Advance(value.Length), seen = 0;
            byte[] bytes = buffer;
            foreach (char c in value)
            {
                seen |= c;
                bytes[at++] = unchecked((byte)c);
            }
            if (seen > 0x7F) position = start;
            return seen <= 0x7F;
        }

        // The count goes in afterwards. Where the worst case fits, that takes one pass over the text.
        private void WriteUtf8(string value, Len len, int max)
        {
            int start = position;
            WriteCount(0, len);
            if (3L * value.Length > buffer.Length - position)
            {
                int needed = Wire.Utf8.GetByteCount(value);
                if (needed > buffer.Length - position) Grow(needed);
            }
            int count = Wire.Utf8.GetBytes(value, 0, value.Length, buffer, position);
            position = start;
            WriteCount(count, len, max, "bytes");
            position += count;
        }

        private static NetException Unsendable(int count, string unit, string len, int most)
        {
            return new NetException(NetError.TooLong, count + " " + unit + " do not fit the " + len + " count, which holds " + most);
        }
    }
}
