namespace Netmsg
{
    using System;
    using System.Collections.Generic;

    /// <summary>The baseline of a list, a long array or an option, with a row for each item. It also steps through the items that a delta changes.</summary>
    internal sealed class DeltaList : DeltaCollection
    {
        private readonly int rowLength;

        // The delta that is being read.
        private int keptCount;
        private uint changesLeft;
        private bool hasPositions;
        private bool trims;
        private DeltaRow row;

        public DeltaList(DeltaReader reader, int itemSlots, int itemMemory)
            : base(reader, 0, itemMemory + (long)(Header + itemSlots) * SlotMemory)
        {
            rowLength = Header + itemSlots;
        }

        public int Count { get; private set; }

        /// <summary>The position of the item that <see cref="Next"/> moved to.</summary>
        public int Index { get; private set; }

        /// <summary>Sets the new length. The delta then has `changes` changed items, and the new items in full.</summary>
        public DeltaList Begin(int count, uint changes, bool hasPositions)
        {
            keptCount = Reader.IsInFull ? 0 : Math.Min(Count, count);
            Reader.Bits.Require(count - keptCount);
            for (int i = count; i < Count; i++) Reader.Discard(this, i * rowLength);
            if (count < Count) DropChildren(count * rowLength, (Count - count) * rowLength);

            BeginCharging();
            trims = ReserveOrTrim(count);
            int needed = count * rowLength;
            if (trims) SetLength(needed);
            else if (needed > Values.Length) SetLength(Math.Max(needed, 2 * Values.Length));

            Count = count;
            Index = -1;
            changesLeft = changes;
            this.hasPositions = hasPositions;
            return this;
        }

        /// <summary>Moves to the next item that is changed or new. Returns false after the last.</summary>
        public bool Next()
        {
            if (Index >= 0) Reader.EndRow(row);
            bool isNew = changesLeft == 0;
            if (isNew) Index = Math.Max(Index + 1, keptCount);
            else
            {
                changesLeft--;
                long next = Index + 1L + (hasPositions ? Reader.Bits.ReadCount() : 0);
                if (next >= keptCount) throw Reader.Bits.Malformed("a change is past the end of its list");
                Index = (int)next;
            }
            if (Index == Count) return false;
            row = Reader.BeginRow(this, Index * rowLength, isNew);
            return true;
        }

        /// <summary>Resizes the game's list to the new length, and keeps its first items.</summary>
        public List<T> Resize<T>(List<T> items)
        {
            if (items == null) items = new List<T>(Count);
            if (items.Count > Count) items.RemoveRange(Count, items.Count - Count);
            if (trims) items.Capacity = Count;
            while (items.Count < Count) items.Add(default(T));
            return items;
        }

        public T[] Resize<T>(T[] items)
        {
            Array.Resize(ref items, Count);
            return items;
        }
    }
}
