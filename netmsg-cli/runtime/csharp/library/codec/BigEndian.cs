// The encoding `big_endian`: fixed-width numbers with their most significant byte first.
namespace Netmsg
{
    using System;
    using static System.Buffers.Binary.BinaryPrimitives;

    public sealed partial class NetReader
    {
        internal short ReadInt16Be() => ReverseEndianness(ReadInt16());

        internal int ReadInt32Be() => ReverseEndianness(ReadInt32());

        internal long ReadInt64Be() => ReverseEndianness(ReadInt64());

        internal ushort ReadUInt16Be() => unchecked((ushort)ReadInt16Be());

        internal uint ReadUInt32Be() => unchecked((uint)ReadInt32Be());

        internal ulong ReadUInt64Be() => unchecked((ulong)ReadInt64Be());

        internal U128 ReadU128Be() => new U128(ReadUInt64Be(), ReadUInt64Be());

        internal I128 ReadI128Be() => new I128(ReadInt64Be(), ReadUInt64Be());

        internal float ReadSingleBe() => new SingleBits { Bits = ReadInt32Be() }.Value;

        internal double ReadDoubleBe() => BitConverter.Int64BitsToDouble(ReadInt64Be());

        internal CodePoint ReadCodePointBe() => ToCodePoint(ReadInt32Be());
    }

    public sealed partial class NetWriter
    {
        internal void WriteInt16Be(short value) => WriteInt16(ReverseEndianness(value));

        internal void WriteInt32Be(int value) => WriteInt32(ReverseEndianness(value));

        internal void WriteInt64Be(long value) => WriteInt64(ReverseEndianness(value));

        internal void WriteUInt16Be(ushort value) => WriteInt16Be(unchecked((short)value));

        internal void WriteUInt32Be(uint value) => WriteInt32Be(unchecked((int)value));

        internal void WriteUInt64Be(ulong value) => WriteInt64Be(unchecked((long)value));

        internal void WriteU128Be(U128 value)
        {
            WriteUInt64Be(value.High);
            WriteUInt64Be(value.Low);
        }

        internal void WriteI128Be(I128 value)
        {
            WriteInt64Be(value.High);
            WriteUInt64Be(value.Low);
        }

        internal void WriteSingleBe(float value) => WriteInt32Be(new SingleBits { Value = value }.Bits);

        internal void WriteDoubleBe(double value) => WriteInt64Be(BitConverter.DoubleToInt64Bits(value));

        internal void WriteCodePointBe(CodePoint value) => WriteInt32Be(value.Value);
    }
}
