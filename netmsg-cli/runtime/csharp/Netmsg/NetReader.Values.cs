namespace Netmsg
{
    using System;
    using System.Runtime.CompilerServices;
    using System.Text;

    // What generated code calls for numbers and strings.
    public sealed partial class NetReader
    {
        private const int StringOverhead = 24;

        // Decoding into characters first takes one pass over the bytes, where GetString takes two.
        private const int MaxScratch = 4096;
        private char[] scratch = Array.Empty<char>();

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

        internal CodePoint ReadCodePoint()
        {
            int value = ReadInt32();
            if (!CodePoint.IsValid(value))
                throw new NetException(NetError.InvalidText, "0x" + value.ToString("x") + " is not a Unicode scalar value", Offset - 4);
            return new CodePoint(value);
        }

        /// <summary>Gives the previous string again where it is the same short text.</summary>
        internal string ReadString(string previous, Len len = Len.I32, int max = Wire.NoMax)
        {
            int start = Offset;
            int count = ReadCount(len, max, 1, "bytes");
            if (count == 0) return "";
            Claim(StringOverhead + 2L * count);
            return DecodeUtf8(Advance(count), count, start, previous);
        }

        internal string ReadText(int count) => DecodeUtf8(Advance(count), count, Offset - count, null);

        /// <summary>Fills an array of numbers. Every platform of Unity is little-endian.</summary>
        internal void ReadBlock(Array numbers, int width)
        {
            int count = numbers.Length * width;
            Buffer.BlockCopy(buffer, Advance(count), numbers, 0, count);
        }

        /// <summary>Reads a count, and refuses one whose items cannot be in the bytes that are left.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private int ReadCount(Len len, int max, int itemLength, string unit)
        {
            int start = Offset;
            long count = len == Len.I32 ? ReadInt32() : ReadOtherCount(len, itemLength);
            if (count < 0 || count > max || count * itemLength > end - position) throw BadCount(count, max, itemLength, unit, start);
            return (int)count;
        }

        private long ReadOtherCount(Len len, int itemLength)
        {
            switch (len)
            {
                case Len.U8: return ReadByte();
                case Len.I16: return ReadInt16();
                case Len.U16: return ReadUInt16();
                case Len.U32: return ReadUInt32();
                default: return itemLength == 0 ? 0 : ((long)end - position + itemLength - 1) / itemLength;
            }
        }

        private NetException BadCount(long count, int max, int itemLength, string unit, int start)
        {
            if (count < 0) return new NetException(NetError.InvalidLength, "negative length " + count, start);
            return count > max ? Wire.OverMax(count, unit, max, start) : Truncated(count * itemLength, start);
        }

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

        private bool ScratchHolds(string text)
        {
            for (int i = 0; i < text.Length; i++)
            {
                if (text[i] != scratch[i]) return false;
            }
            return true;
        }

        private string DecodeUtf8(int at, int count, int start, string previous)
        {
            try
            {
                if (count > MaxScratch) return Wire.Utf8.GetString(buffer, at, count);
                if (count > scratch.Length) scratch = new char[Math.Max(count, 2 * scratch.Length)];
                int length = Wire.Utf8.GetChars(buffer, at, count, scratch, 0);
                return previous != null && previous.Length == length && ScratchHolds(previous) ? previous : new string(scratch, 0, length);
            }
            catch (DecoderFallbackException)
            {
                throw new NetException(NetError.InvalidText, "invalid UTF-8", start);
            }
        }
    }
}
