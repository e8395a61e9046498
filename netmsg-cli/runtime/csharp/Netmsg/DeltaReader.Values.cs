namespace Netmsg
{
    using System;

    // The values that hold no others. Each method reads one value, and leaves its ordinary bytes in
    // the NetReader. Generated code reads them from there, with all the checks of any message.
    internal sealed partial class DeltaReader
    {
        /// <summary>About how much memory an unused slot of a collection takes.</summary>
        private const int SpareSlotMemory = 16;

        /// <summary>The number that was read last.</summary>
        public ulong Low, High;

        /// <summary>Whether the next number is a map's key. It is sent as its difference from <see cref="Low"/> and <see cref="High"/>.</summary>
        public bool IsNumberKey;

        private byte[] scratch = new byte[64];
        private DeltaRow bytesRow;
        private int bytesEnd;

        public void Flag()
        {
            if (IsInFull) length++;
            bool value = IsInFull ? Bits.ReadBit() : slots.Values[slot] == 0;
            Low = value ? 1UL : 0;
            Store(1);
        }

        public void Number(int bits)
        {
            if (IsInFull) length += (bits + 7) / 8;
            if (IsInFull && !IsNumberKey) Bits.Read(bits, out Low, out High);
            else
            {
                Load(bits);
                Bits.AddDifference(bits, ref Low, ref High);
            }
            Store(bits);
        }

        public void Varint(int bits, bool isSigned)
        {
            Load(bits);
            if (!IsInFull) length -= VarintLength(bits, isSigned);
            Bits.AddDifference(bits, ref Low, ref High);
            length += VarintLength(bits, isSigned);
            Store(bits);
        }

        public void Rotation()
        {
            if (IsInFull) length += 4;
            if (IsInFull || Bits.ReadBit()) Low = Bits.Read(32);
            else
            {
                Low = slots.Values[slot];
                long changed = Bits.Skip(3);
                for (int shift = 20; shift >= 0; shift -= 10)
                {
                    if (!Bits.BitAt(changed++)) continue;
                    ulong old = Low >> shift & SmallestThree.PartMask, part = old;
                    Bits.AddDifference(10, ref part, ref High);
                    Low ^= (old ^ part) << shift;
                }
            }
            Store(32);
        }

        /// <summary>Begins a string, which has a count, or an opaque value. Both are always sent in full.</summary>
        public void BeginBytes(Len len = Len.Rest, int max = Wire.NoMax)
        {
            uint count = Bits.ReadSmall();
            Bits.Require(8L * count);
            bytesRow = BeginRow(slots, slot, true);
            ChangeCount(len, max, 0, count, "bytes");
            length += count;
            AddMemory(count);

            int offset = Bits.Offset;
            if (count > scratch.Length) scratch = new byte[Math.Max(count, 2L * scratch.Length)];
            for (int i = 0; i < count; i++) scratch[i] = (byte)Bits.Read(8);
            bytesEnd = offset + (int)count;
            reader.BeginValue(scratch, (int)count, offset, limits.MaxMemory - memory);
        }

        public void EndBytes()
        {
            if (!reader.AtEnd) throw new NetException(NetError.TrailingBytes, (bytesEnd - reader.Offset) + " bytes left over", reader.Offset);
            long claimed = limits.MaxMemory - memory - reader.MemoryLeft;
            AddMemory(claimed + reader.KeptSpare * SpareSlotMemory);
            EndRow(bytesRow);
        }

        /// <summary>Sets the base number, to which the next difference is added.</summary>
        private void Load(int bits)
        {
            if (IsNumberKey) return;
            Low = High = 0;
            if (IsInFull) return;
            uint[] values = slots.Values;
            Low = values[slot];
            if (bits > 32) Low |= (ulong)values[slot + 1] << 32;
            if (bits > 64) High = values[slot + 2] | (ulong)values[slot + 3] << 32;
        }

        /// <summary>Puts the number in the baseline, and gives it to the NetReader as little-endian bytes.</summary>
        private void Store(int bits)
        {
            int words = (bits + 31) / 32;
            for (int i = 0; i < words; i++)
            {
                uint word = unchecked((uint)((i < 2 ? Low : High) >> 32 * (i & 1)));
                slots.Values[slot + i] = word;
                NetWriter.Put(scratch, 4 * i, unchecked((int)word));
            }
            reader.BeginValue(scratch, 4 * words, Bits.Offset, 0);
        }

        private int VarintLength(int bits, bool isSigned)
        {
            long signExtended = unchecked((long)Low) << 64 - bits >> 64 - bits;
            return Netmsg.Varint.Length(isSigned ? Netmsg.Varint.Zigzag(signExtended) : Low);
        }
    }
}
