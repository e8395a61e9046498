namespace Netmsg.Internal
{
    using System;

    /// <summary>Reads the codes of synced states and of deltas. Bits fill each byte from the lowest.</summary>
    internal sealed class BitReader
    {
        private byte[] bytes;
        private int origin;
        private long position;
        private long end;

        /// <summary>The byte that the next bit is in.</summary>
        public int Offset => (int)(position >> 3) - origin;

        public void Begin(byte[] source, int offset, int length)
        {
            bytes = source;
            origin = offset;
            position = 8L * offset;
            end = position + 8L * length;
        }

        /// <summary>Checks that only zeros are left, and only to the end of this byte.</summary>
        public void End()
        {
            if (end - position >= 8 || Read((int)(end - position)) != 0)
                throw new NetException(NetError.TrailingBytes, "bits are left over", Offset);
        }

        /// <summary>Throws unless this many bits are left.</summary>
        public void Require(long count)
        {
            if (count > end - position)
                throw new NetException(NetError.Truncated, "needs " + count + " bits, " + (end - position) + " left", Offset);
        }

        /// <summary>Steps over bits, and returns their position for <see cref="BitAt"/>.</summary>
        public long Skip(int count)
        {
            Require(count);
            position += count;
            return position - count;
        }

        public bool BitAt(long at) => (bytes[at >> 3] >> (int)(at & 7) & 1) != 0;

        public bool ReadBit() => BitAt(Skip(1));

        /// <summary>Reads a number of up to 64 bits.</summary>
        public ulong Read(int count)
        {
            if (count == 0) return 0;
            long start = Skip(count);
            int at = (int)(start >> 3), skipped = (int)(start & 7);
            ulong value = (ulong)bytes[at] >> skipped;
            for (int filled = 8 - skipped; filled < count; filled += 8) value |= (ulong)bytes[++at] << filled;
            return value & Mask(count);
        }

        /// <summary>Reads a number of up to 128 bits.</summary>
        public void Read(int count, out ulong low, out ulong high)
        {
            low = Read(Math.Min(count, 64));
            high = count > 64 ? Read(count - 64) : 0;
        }

        public uint ReadCount() => ReadExpGolomb(0);

        public uint ReadSmall() => ReadExpGolomb(3);

        /// <summary>Reads the difference between two numbers of up to 32 bits.</summary>
        public int ReadDifference(int width)
        {
            ReadZigzag(width, out ulong zigzag, out ulong high);
            return Unzigzag((uint)zigzag);
        }

        public static int Unzigzag(uint zigzag) => (int)(zigzag >> 1) ^ -(int)(zigzag & 1);

        /// <summary>Reads a difference, and adds it to a number of `width` bits.</summary>
        public void AddDifference(int width, ref ulong low, ref ulong high)
        {
            ReadZigzag(width, out ulong zigzagLow, out ulong zigzagHigh);
            unchecked
            {
                ulong sign = 0 - (zigzagLow & 1);
                ulong sum = low + ((zigzagLow >> 1 | zigzagHigh << 63) ^ sign);
                high = width > 64 ? high + (zigzagHigh >> 1 ^ sign) + (sum < low ? 1UL : 0) : 0;
                low = sum & Mask(width);
            }
        }

        public NetException Malformed(string reason) => new NetException(NetError.InvalidValue, reason, Offset);

        private static ulong Mask(int bits) => bits >= 64 ? ulong.MaxValue : (1UL << bits) - 1;

        private void ReadZigzag(int width, out ulong low, out ulong high)
        {
            if (width < 32)
            {
                low = ReadSmall();
                high = 0;
                if (low > Mask(width)) throw Malformed("a difference does not fit in " + width + " bits");
                return;
            }
            // The position of the highest one goes first, and then the bits below it.
            int top = (int)Read(width == 32 ? 5 : width == 64 ? 6 : 7);
            Read(Math.Max(top, 1), out low, out high);
            if (top >= 64) high |= 1UL << top - 64;
            else if (top > 0) low |= 1UL << top;
        }

        public uint ReadExpGolomb(int order)
        {
            int length = order;
            while (length <= 32 && !ReadBit()) length++;
            ulong value = length > 32 ? ulong.MaxValue : (1UL << length | Read(length)) - (1UL << order);
            if (value > uint.MaxValue) throw Malformed("a count or a difference does not fit in 32 bits");
            return (uint)value;
        }
    }
}
