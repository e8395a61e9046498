namespace Netmsg.Internal
{
    using System;

    /// <summary>The ordinary encoding of a state, and the numbers and counts in it.</summary>
    internal sealed class StateBytes
    {
        public byte[] Array = System.Array.Empty<byte>();
        public int Length;

        private readonly int maxLength;

        public StateBytes(int maxLength)
        {
            this.maxLength = maxLength;
        }

        public static uint LowBits(long value, int width) => unchecked((uint)(value & (1L << width) - 1));

        public static NetException Misfit() => new NetException(NetError.InvalidValue, "the state does not have the shapes of its table");

        /// <summary>Appends room for `count` bytes, and returns where it begins.</summary>
        public int Grow(long count)
        {
            long needed = Length + count;
            if (needed > maxLength) throw new NetException(NetError.MemoryLimit, "the state is over the limit of " + maxLength + " bytes");
            if (needed > Array.Length) Reserve((int)Math.Min(2 * needed, maxLength));
            Length = (int)needed;
            return Length - (int)count;
        }

        public void Reserve(int capacity)
        {
            if (capacity > Array.Length) System.Array.Resize(ref Array, capacity);
        }

        public void CopyFrom(StateBytes other)
        {
            Length = 0;
            Grow(other.Length);
            Buffer.BlockCopy(other.Array, 0, Array, 0, Length);
        }

        public void AppendByte(ulong value)
        {
            int at = Grow(1);
            Array[at] = unchecked((byte)value);
        }

        /// <summary>Reads a number of up to 64 bits that ends by `limit`, and moves `at` past it.</summary>
        public ulong ReadNumber(Shape shape, ref int at, int limit)
        {
            ulong value = 0;
            if (shape.IsVarint)
            {
                int shift = 0;
                do
                {
                    if (at >= limit) throw Misfit();
                    value |= (ulong)(Array[at] & 0x7f) << shift;
                    shift += 7;
                }
                while (Array[at++] >= 0x80);
                if (shape.Form == NumberForm.Zigzag) value = value >> 1 ^ unchecked(0 - (value & 1));
            }
            else
            {
                int size = (shape.Width + 7) >> 3;
                if (size > limit - at) throw Misfit();
                for (int i = 0; i < size; i++) value |= (ulong)Array[at + ByteIndex(shape, i, size)] << 8 * i;
                at += size;
            }
            return shape.Width < 64 ? value & (1UL << shape.Width) - 1 : value;
        }

        /// <summary>Writes a number that is no varint. `high` is the upper half of one of 128 bits.</summary>
        public void Overwrite(Shape shape, int at, ulong value, ulong high = 0)
        {
            int size = (shape.Width + 7) >> 3;
            for (int i = 0; i < size; i++) Array[at + ByteIndex(shape, i, size)] = unchecked((byte)((i < 8 ? value : high) >> 8 * i));
        }

        public void AppendNumber(Shape shape, ulong value, ulong high = 0)
        {
            if (!shape.IsVarint)
            {
                Overwrite(shape, Grow((shape.Width + 7) >> 3), value, high);
                return;
            }
            long signed = unchecked((long)value) << -shape.Width >> -shape.Width;
            if (shape.Form == NumberForm.Zigzag) value = unchecked((ulong)(signed << 1 ^ signed >> 63));
            for (; value >= 0x80; value >>= 7) AppendByte(value | 0x80);
            AppendByte(value);
        }

        public void AppendCount(Shape shape, long count)
        {
            long held = shape.Form == NumberForm.Rest ? 0 : shape.Form == NumberForm.Fixed ? count - shape.Zero : count + shape.Zero;
            if (held != LowBits(held, shape.Width)) throw new NetException(NetError.TooLong, "a count of " + count + " does not fit its type");
            AppendNumber(shape, (ulong)held);
        }

        /// <summary>Puts another count in place of the one that takes `size` bytes from `start`. Returns how far that moved the later bytes.</summary>
        public int ReplaceCount(Shape shape, int start, int size, long count)
        {
            int length = Length;
            Reserve(length + 16);
            int afterCount = length - start - size;
            int newSize = shape.IsVarint ? VarintSize(count + shape.Zero) : size;
            if (newSize != size) Buffer.BlockCopy(Array, start + size, Array, start + newSize, afterCount);
            Length = start;
            AppendCount(shape, count);
            Grow(afterCount);
            return Length - length;
        }

        /// <summary>Where the byte of a number that has this rank is.</summary>
        public static int ByteIndex(Shape shape, int rank, int size) => shape.Form == NumberForm.BigEndian ? size - 1 - rank : rank;

        private static int VarintSize(long value) => value < 0x80 ? 1 : 1 + VarintSize(value >> 7);
    }
}
