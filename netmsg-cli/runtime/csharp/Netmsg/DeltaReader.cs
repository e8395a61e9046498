namespace Netmsg
{
    using System.Collections.Generic;

    /// <summary>A row that is being read, and what to restore when it ends.</summary>
    internal struct DeltaRow
    {
        public DeltaSlots Slots;
        public int Start;
        public bool WasInFull;
        public long LengthBefore, MemoryBefore;
    }

    /// <summary>A group that is being read: where its slots are, and its next bit that says "changed".</summary>
    internal struct DeltaGroup
    {
        public DeltaSlots Slots;
        public int Start;
        public long NextBit;
    }

    /// <summary>
    /// Applies a delta's bits to the baseline, led by generated code that knows the state's type.
    /// It also keeps the totals of the whole state, so that limits hold over any number of deltas.
    /// </summary>
    internal sealed partial class DeltaReader
    {
        public readonly DeltaBits Bits = new DeltaBits();

        /// <summary>The baseline of each map whose keys came or went in the last delta, by its Dictionary.</summary>
        public readonly Dictionary<object, DeltaSlots> ChangedMaps = new Dictionary<object, DeltaSlots>(16);

        private readonly NetLimits limits;
        private readonly NetReader reader;
        private DeltaSlots root;

        // Where the baseline of the next value is.
        private DeltaSlots slots;
        private int slot;

        // The totals: the length of the state's ordinary encoding, and its memory.
        private long length;
        private long memory;

        public DeltaReader(NetLimits limits)
        {
            this.limits = limits;
            reader = new NetReader(limits);
        }

        /// <summary>Whether the next value is sent in full, and not as a change.</summary>
        public bool IsInFull { get; private set; }

        /// <summary>Whether the state takes enough memory that collections should release unused capacity.</summary>
        public bool IsLarge => memory > limits.MaxMemory / 16;

        /// <summary>Reads the state in full, or its change.</summary>
        public void Apply<T>(DeltaFormat<T> format, bool isInFull, ref T state)
        {
            reader.Begin(scratch, 0, 0);
            if (root == null) root = new DeltaSlots(DeltaSlots.Header + format.Slots);
            DeltaRow row = BeginRow(root, 0, isInFull);
            if (isInFull) AddMemory(format.Memory + (long)format.Slots * DeltaSlots.SlotMemory);
            format.Apply(this, reader, ref state);
            EndRow(row);
        }

        public DeltaGroup BeginGroup(int parts)
        {
            return new DeltaGroup { Slots = slots, Start = slot, NextBit = IsInFull ? 0 : Bits.Skip(parts) };
        }

        /// <summary>Moves to a group's next part, and returns whether the delta has anything for it.</summary>
        public bool NextPart(ref DeltaGroup group, int slot)
        {
            if (!IsInFull && !Bits.BitAt(group.NextBit++)) return false;
            slots = group.Slots;
            this.slot = group.Start + slot;
            return true;
        }

        public DeltaRow BeginStruct(int slots)
        {
            if (IsInFull) AddMemory(DeltaSlots.Overhead + (long)slots * DeltaSlots.SlotMemory);
            DeltaSlots fields = this.slots.Child(slot) ?? this.slots.SetChild(slot, new DeltaSlots(DeltaSlots.Header + slots));
            return BeginRow(fields, 0, IsInFull);
        }

        /// <summary>Ends a struct, and checks that its `sized` count can hold its length.</summary>
        public void EndStruct(DeltaRow row, Len len, int max)
        {
            uint before = row.Slots.Values[0];
            EndRow(row);
            ChangeCount(len, max, before, row.Slots.Values[0], "bytes");
        }

        public DeltaList BeginList(Len len, int max, int slots, int memory)
        {
            DeltaList list = ListHere(slots, memory);
            uint count = Bits.ReadCount();
            ChangeCount(len, max, list.Count, count, "items");
            return list.Begin((int)count, IsInFull ? 0 : Bits.ReadCount(), hasPositions: true);
        }

        public DeltaList BeginArray(int count, int slots, int memory)
        {
            return ListHere(slots, memory).Begin(count, IsInFull ? 0 : Bits.ReadCount(), hasPositions: true);
        }

        /// <summary>Begins an option, which is kept as a list of no items or one.</summary>
        public DeltaList BeginOption(int slots, int memory)
        {
            DeltaList option = ListHere(slots, memory);
            if (IsInFull) length++;
            bool wasSome = !IsInFull && option.Count == 1;
            bool isSome = IsInFull || wasSome ? Bits.ReadBit() : true;
            return option.Begin(isSome ? 1 : 0, wasSome && isSome ? 1u : 0, hasPositions: false);
        }

        public DeltaMap<K, V> BeginMap<K, V>(Len len, int max, int keySlots, int keyMemory, int slots, int memory, IEqualityComparer<K> comparer)
        {
            var map = (DeltaMap<K, V>)this.slots.Child(slot)
                ?? this.slots.SetChild(slot, new DeltaMap<K, V>(this, len, max, keySlots, slots, keyMemory + memory, comparer));
            return map.Begin();
        }

        /// <summary>Moves to the value in a row. Until the row ends, what is added to the totals is added to its header too.</summary>
        public DeltaRow BeginRow(DeltaSlots rows, int start, bool isInFull)
        {
            if (isInFull) Discard(rows, start);
            var row = new DeltaRow { Slots = rows, Start = start, WasInFull = IsInFull, LengthBefore = length, MemoryBefore = memory };
            slots = rows;
            slot = start + DeltaSlots.Header;
            IsInFull = isInFull;
            return row;
        }

        public void EndRow(DeltaRow row)
        {
            uint[] values = row.Slots.Values;
            values[row.Start] = (uint)(values[row.Start] + length - row.LengthBefore);
            values[row.Start + 1] = (uint)(values[row.Start + 1] + memory - row.MemoryBefore);
            IsInFull = row.WasInFull;
        }

        /// <summary>
        /// Subtracts a row from the totals. Inside a value that is read in full, that has been done already.
        /// </summary>
        public void Discard(DeltaSlots rows, int start)
        {
            if (!IsInFull)
            {
                length -= rows.Values[start];
                memory -= rows.Values[start + 1];
            }
            rows.Values[start] = rows.Values[start + 1] = 0;
        }

        /// <summary>Checks a new count, and updates the length of the state for the bytes of the count itself.</summary>
        public void ChangeCount(Len len, int max, long before, long after, string unit)
        {
            if (after > max) throw Wire.OverMax(after, unit, max, Bits.Offset);
            length += Counts.Width(len, after) - (IsInFull ? 0 : Counts.Width(len, before));
        }

        public void AddMemory(long bytes)
        {
            memory += bytes;
            if (memory > limits.MaxMemory)
                throw new NetException(NetError.MemoryLimit, "the state needs more than the memory limit of " + limits.MaxMemory + " bytes", Bits.Offset);
        }

        private DeltaList ListHere(int itemSlots, int itemMemory)
        {
            return (DeltaList)slots.Child(slot) ?? slots.SetChild(slot, new DeltaList(this, itemSlots, itemMemory));
        }
    }
}
