// The count that goes before a string, a collection or sized data.
namespace Netmsg
{
    using System.Runtime.CompilerServices;

    /// <summary>How a count is written. `Rest` writes none: the value takes the rest of the frame.</summary>
    internal enum Len { U8, I16, U16, I32, U32, Rest, I16Be, U16Be, I32Be, U32Be, Varint, U16PlusOne, U16PlusOneBe }

    internal static class Counts
    {
        /// <summary>Returns how many bytes a count takes.</summary>
        public static int Width(Len len, long count)
        {
            switch (len)
            {
                case Len.Rest: return 0;
                case Len.U8: return 1;
                case Len.Varint: return Varint.Length((ulong)count);
                case Len.I32: case Len.U32: case Len.I32Be: case Len.U32Be: return 4;
                default: return 2;
            }
        }
    }

    public sealed partial class NetReader
    {
        /// <summary>Limits the reader to the sized data that follows, and returns the end that it had.</summary>
        internal int BeginSized(Len len = Len.I32)
        {
            int outerEnd = end;
            int length = ReadCount(len, Wire.NoMax, 1, "bytes");
            end = position + length;
            return outerEnd;
        }

        /// <summary>Skips the fields that a newer sender added.</summary>
        internal void EndSized(int outerEnd)
        {
            position = end;
            end = outerEnd;
        }

        /// <summary>Reads a count, and refuses one whose items cannot fit in the bytes that are left.</summary>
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
                case Len.I16Be: return ReadInt16Be();
                case Len.U16Be: return ReadUInt16Be();
                case Len.I32Be: return ReadInt32Be();
                case Len.U32Be: return ReadUInt32Be();
                case Len.Varint: return (long)ReadVarint(31);
                case Len.U16PlusOne: return LessOne(ReadUInt16());
                case Len.U16PlusOneBe: return LessOne(ReadUInt16Be());
                default: return itemLength == 0 ? 0 : ((long)end - position + itemLength - 1) / itemLength;
            }
        }

        // Mirror and LiteNetLib write 0 for a null string, which is read as empty.
        private static int LessOne(ushort count) => count == 0 ? 0 : count - 1;

        private NetException BadCount(long count, int max, int itemLength, string unit, int start)
        {
            if (count < 0) return new NetException(NetError.InvalidLength, "negative length " + count, start);
            return count > max ? Wire.OverMax(count, unit, max, start) : Truncated(count * itemLength, start);
        }
    }

    public sealed partial class NetWriter
    {
        internal void WriteCount(int count, Len len, int max = Wire.NoMax, string unit = "items")
        {
            if (count > max) throw Wire.OverMax(count, unit, max);
            switch (len)
            {
                case Len.U8: WriteByte((byte)Fitting(count, unit, "u8", byte.MaxValue)); break;
                case Len.I16: WriteInt16((short)Fitting(count, unit, "i16", short.MaxValue)); break;
                case Len.U16: WriteUInt16((ushort)Fitting(count, unit, "u16", ushort.MaxValue)); break;
                case Len.I16Be: WriteInt16Be((short)Fitting(count, unit, "i16", short.MaxValue)); break;
                case Len.U16Be: WriteUInt16Be((ushort)Fitting(count, unit, "u16", ushort.MaxValue)); break;
                case Len.U16PlusOne: WriteUInt16(PlusOne(count, unit)); break;
                case Len.U16PlusOneBe: WriteUInt16Be(PlusOne(count, unit)); break;
                case Len.I32: case Len.U32: WriteInt32(count); break;
                case Len.I32Be: case Len.U32Be: WriteInt32Be(count); break;
                case Len.Varint: WriteUInt32Varint((uint)count); break;
            }
        }

        /// <summary>Leaves room for the count of the bytes that follow, and returns where they begin.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal int BeginSized(Len len = Len.I32)
        {
            if (len == Len.I32) Advance(4);
            else WriteCount(0, len);
            return position;
        }

        /// <summary>Fills in the count of the bytes that were written since <see cref="BeginSized"/>.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void EndSized(int start, Len len = Len.I32, int max = Wire.NoMax)
        {
            if (len == Len.I32 && position - start <= max) Put(buffer, start - 4, position - start);
            else RewriteCount(start, len, max);
        }

        private void RewriteCount(int start, Len len, int max)
        {
            int count = position - start;
            int reserved = Counts.Width(len, 0);
            // One byte was left for a varint. If it needs more, the bytes move to make room.
            int growth = Counts.Width(len, count) - reserved;
            if (growth > 0)
            {
                MakeRoom(growth);
                System.Buffer.BlockCopy(buffer, start, buffer, start + growth, count);
            }
            position = start - reserved;
            WriteCount(count, len, max, "bytes");
            position += count;
        }

        private static ushort PlusOne(int count, string unit) => (ushort)(Fitting(count, unit, "u16_plus_one", ushort.MaxValue - 1) + 1);

        /// <summary>Returns the count, or throws if its type cannot hold it.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private static int Fitting(int count, string unit, string type, int largest)
        {
            if (count > largest) throw DoesNotFit(count, unit, type, largest);
            return count;
        }

        private static NetException DoesNotFit(int count, string unit, string type, int largest)
        {
            return new NetException(NetError.TooLong, count + " " + unit + " do not fit the " + type + " count, which holds " + largest);
        }
    }
}
