// The encoding `varint`: LEB128, which is seven bits in each byte, lowest first. A byte's top bit
// says that another follows. Signed numbers are zigzag-mapped first: 0, -1, 1, -2 become 0, 1, 2, 3.
namespace Netmsg
{
    internal static class Varint
    {
        public static ulong Zigzag(long value) => unchecked((ulong)(value << 1 ^ value >> 63));

        public static long Unzigzag(ulong value) => (long)(value >> 1) ^ -(long)(value & 1);

        /// <summary>Returns how many bytes a value takes.</summary>
        public static int Length(ulong value)
        {
            int length = 1;
            while ((value >>= 7) != 0) length++;
            return length;
        }
    }

    public sealed partial class NetReader
    {
        internal ushort ReadUInt16Varint() => (ushort)ReadVarint(16);

        internal uint ReadUInt32Varint() => (uint)ReadVarint(32);

        internal ulong ReadUInt64Varint() => ReadVarint(64);

        internal short ReadInt16Varint() => (short)Varint.Unzigzag(ReadVarint(16));

        internal int ReadInt32Varint() => (int)Varint.Unzigzag(ReadVarint(32));

        internal long ReadInt64Varint() => Varint.Unzigzag(ReadVarint(64));

        /// <summary>Reads a number of at most this many bits. It may be padded to as many bytes as the largest takes.</summary>
        private ulong ReadVarint(int bits)
        {
            int start = Offset;
            ulong value = 0;
            for (int shift = 0; shift < bits; shift += 7)
            {
                if (AtEnd) throw new NetException(NetError.Truncated, "the bytes end inside a varint", start);
                byte next = buffer[position++];
                int group = next & 0x7F;
                if (bits - shift < 7 && group >> bits - shift != 0) break;
                value |= (ulong)group << shift;
                if (next < 0x80) return value;
            }
            throw new NetException(NetError.InvalidValue, "the varint does not fit in " + bits + " bits", start);
        }
    }

    public sealed partial class NetWriter
    {
        internal void WriteUInt16Varint(ushort value) => WriteUInt64Varint(value);

        internal void WriteUInt32Varint(uint value) => WriteUInt64Varint(value);

        internal void WriteInt16Varint(short value) => WriteInt64Varint(value);

        internal void WriteInt32Varint(int value) => WriteInt64Varint(value);

        internal void WriteInt64Varint(long value) => WriteUInt64Varint(Varint.Zigzag(value));

        internal void WriteUInt64Varint(ulong value)
        {
            for (; value >= 0x80; value >>= 7) WriteByte((byte)(value & 0x7F | 0x80));
            WriteByte((byte)value);
        }
    }
}
