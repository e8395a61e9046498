namespace Netmsg
{
    using System;
    using System.Runtime.CompilerServices;

    // What generated code calls for numbers in the default encoding, and for blocks of bytes.
    public sealed partial class NetReader
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal byte ReadByte() => buffer[Advance(1)];

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal short ReadInt16()
        {
            int at = Advance(2);
            byte[] bytes = buffer;
            return unchecked((short)(bytes[at] | bytes[at + 1] << 8));
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal int ReadInt32() => Get(buffer, Advance(4));

        internal long ReadInt64()
        {
            int at = Advance(8);
            return unchecked((uint)Get(buffer, at)) | (long)Get(buffer, at + 4) << 32;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal float ReadSingle() => new SingleBits { Bits = ReadInt32() }.Value;

        internal double ReadDouble() => BitConverter.Int64BitsToDouble(ReadInt64());

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal bool ReadBool() => ReadByte() != 0;

        internal sbyte ReadSByte() => unchecked((sbyte)ReadByte());

        internal ushort ReadUInt16() => unchecked((ushort)ReadInt16());

        internal uint ReadUInt32() => unchecked((uint)ReadInt32());

        internal ulong ReadUInt64() => unchecked((ulong)ReadInt64());

        internal U128 ReadU128()
        {
            ulong low = ReadUInt64();
            return new U128(ReadUInt64(), low);
        }

        internal I128 ReadI128()
        {
            ulong low = ReadUInt64();
            return new I128(ReadInt64(), low);
        }

        internal Unit ReadUnit() => default(Unit);

        internal CodePoint ReadCodePoint() => ToCodePoint(ReadInt32());

        /// <summary>Reads all the bytes that are left, into `previous` if it has that length.</summary>
        internal byte[] ReadRest(byte[] previous)
        {
            Claim(end - position);
            byte[] bytes = Resize(previous, end - position);
            ReadBlock(bytes, 1);
            return bytes;
        }

        /// <summary>Fills an array of numbers. Every platform of Unity is little-endian.</summary>
        internal void ReadBlock(Array numbers, int width)
        {
            int count = numbers.Length * width;
            Buffer.BlockCopy(buffer, Advance(count), numbers, 0, count);
        }

        private CodePoint ToCodePoint(int value)
        {
            if (!CodePoint.IsValid(value))
                throw new NetException(NetError.InvalidText, "0x" + value.ToString("x") + " is not a Unicode scalar value", Offset - 4);
            return new CodePoint(value);
        }

        /// <summary>Steps over bytes, and returns where they begin in `buffer`.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private int Advance(int count)
        {
            if (count > end - position) throw Truncated(count, Offset);
            int at = position;
            position = at + count;
            return at;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal static int Get(byte[] bytes, int at)
        {
            return bytes[at] | bytes[at + 1] << 8 | bytes[at + 2] << 16 | bytes[at + 3] << 24;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private static float GetSingle(byte[] bytes, int at) => new SingleBits { Bits = Get(bytes, at) }.Value;

        internal Delta<T> ReadDelta<T>(Delta<T> previous, DeltaFormat<T> format)
        {
            int count = ReadCount(Len.Varint, Wire.NoMax, 1, "bytes");
            Claim(count);
            Delta<T> delta = previous != null && MayKeep(previous.Bytes.Length - count) ? previous : new Delta<T>();
            delta.Set(buffer, Advance(count), count, format);
            return delta;
        }
    }
}
