namespace Netmsg
{
    using System;
    using System.Runtime.CompilerServices;

    // What generated code calls for numbers in the default encoding, and for blocks of bytes.
    public sealed partial class NetWriter
    {
        // The three narrowest writes do not call Advance, because Mono would keep its locals on the stack.

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void WriteByte(byte value)
        {
            if (buffer.Length == position) Grow(1);
            buffer[position++] = value;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void WriteInt16(short value)
        {
            if (buffer.Length - position < 2) Grow(2);
            buffer[position] = unchecked((byte)value);
            buffer[position + 1] = unchecked((byte)(value >> 8));
            position += 2;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void WriteInt32(int value)
        {
            if (buffer.Length - position < 4) Grow(4);
            Put(buffer, position, value);
            position += 4;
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
        internal void WriteBool(bool value) => WriteByte(new BoolBits { Value = value }.Bits);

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

        /// <summary>Copies an array of numbers. Every platform of Unity is little-endian.</summary>
        internal void WriteBlock(Array numbers, int offset, long byteCount)
        {
            if (byteCount == 0) return;
            MakeRoom(byteCount);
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

        /// <summary>Reserves bytes, and returns where they begin. It may replace `buffer`, so read that afterwards.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private int Advance(int count)
        {
            if (count > buffer.Length - position) Grow(count);
            int at = position;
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

        private void MakeRoom(long count)
        {
            if (count > buffer.Length - position) Grow(count);
        }

        internal void WriteDelta<T>(Delta<T> delta)
        {
            if (delta == null) throw NetException.NullData();
            WriteCount(delta.Length, Len.Varint);
            WriteBlock(delta.Bytes, 0, delta.Length);
        }
    }
}
