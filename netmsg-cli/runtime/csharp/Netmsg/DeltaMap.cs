namespace Netmsg
{
    using System.Collections.Generic;

    /// <summary>
    /// The baseline of a map: its entries in the order in which they were sent. It also steps through
    /// the entries that a delta changes. Its own slots are only scratch space for reading a key.
    /// </summary>
    internal sealed class DeltaMap<K, V> : DeltaCollection
    {
        /// <summary>About how much memory an entry takes here and in the Dictionary, besides its slots, key and value.</summary>
        private const int EntryMemory = 2 * Overhead + 64;

        /// <summary>The Dictionary that the game sees.</summary>
        public readonly Dictionary<K, V> Items;

        /// <summary>The keys that came and went when the map last changed.</summary>
        public readonly List<K> Added = new List<K>(), Removed = new List<K>();

        private readonly Dictionary<K, Entry> byKey;
        private readonly Len len;
        private readonly int max, valueSlots;
        private List<Entry> entries = new List<Entry>();

        // The delta that is being read. It moves the entries to `newEntries`, and marks them with `version`.
        private List<Entry> newEntries = new List<Entry>();
        private int version;
        private int nextOld;
        private uint editsLeft;
        private bool isReordered;
        private Entry current;
        private DeltaRow row;

        public DeltaMap(DeltaReader reader, Len len, int max, int keySlots, int valueSlots, int memory, IEqualityComparer<K> comparer)
            : base(reader, Header + keySlots, memory + EntryMemory + (long)valueSlots * SlotMemory)
        {
            this.len = len;
            this.max = max;
            this.valueSlots = valueSlots;
            Items = new Dictionary<K, V>(comparer);
            byKey = new Dictionary<K, Entry>(comparer);
        }

        /// <summary>The value of the current entry.</summary>
        public V Value
        {
            get => current.Value;
            set => current.Value = value;
        }

        /// <summary>The key that had the current position before, which a whole state often repeats.</summary>
        public K NextOldKey => newEntries.Count < entries.Count ? entries[newEntries.Count].Key : default(K);

        public DeltaMap<K, V> Begin()
        {
            // A map in full is read as one edit that adds each entry.
            editsLeft = Reader.Bits.ReadCount();
            Reader.Bits.Require(editsLeft);
            BeginCharging();
            version = unchecked(version + 1);
            isReordered = Reader.IsInFull;
            nextOld = Reader.IsInFull ? entries.Count : 0;
            Added.Clear();
            Removed.Clear();
            return this;
        }

        /// <summary>Moves to the next entry that is changed or new. After the last, it finishes the map and returns false.</summary>
        public bool Next()
        {
            if (current != null)
            {
                Reader.EndRow(row);
                if (!isReordered) Items[current.Key] = current.Value;
                current = null;
            }
            while (editsLeft > 0)
            {
                editsLeft--;
                if (Reader.IsInFull) return true;
                Keep(Reader.Bits.ReadCount());
                if (!Reader.Bits.ReadBit())
                {
                    current = Append(TakeOld());
                    row = Reader.BeginRow(current, 0, false);
                    return true;
                }
                isReordered = true;
                if (Reader.Bits.ReadBit()) return true;
                // An entry that moves may have been added again already.
                Entry removed = TakeOld();
                if (removed.Version != version) Reader.Discard(removed, 0);
            }
            Finish();
            return false;
        }

        /// <summary>Returns whether the current entry is new. Its key must then be read, and given to <see cref="EndKey"/>.</summary>
        public bool BeginKey(bool isNumber)
        {
            if (current != null) return false;
            Reserve(newEntries.Count + 1);
            row = Reader.BeginRow(this, 0, true);
            Entry previous = newEntries.Count == 0 ? null : newEntries[newEntries.Count - 1];
            Reader.Low = previous?.KeyLow ?? 0;
            Reader.High = previous?.KeyHigh ?? 0;
            Reader.IsNumberKey = isNumber;
            return true;
        }

        /// <summary>Begins the value of a new entry. If the key was there before, its objects are reused.</summary>
        public void EndKey(K key)
        {
            Reader.IsNumberKey = false;
            Reader.EndRow(row);
            if (!byKey.TryGetValue(key, out current))
            {
                current = new Entry(Header + valueSlots) { Key = key, KeyLow = Reader.Low, KeyHigh = Reader.High, Version = unchecked(version - 1) };
                byKey.Add(key, current);
                Added.Add(key);
            }
            row = Reader.BeginRow(Append(current), 0, true);
            // The entry's header takes over the key's length and memory.
            for (int i = 0; i < Header; i++)
            {
                current.Values[i] = Values[i];
                Values[i] = 0;
            }
            DropChildren(0, Values.Length);
        }

        private void Keep(long count)
        {
            for (; count > 0; count--) Append(TakeOld());
        }

        private Entry TakeOld()
        {
            if (nextOld == entries.Count) throw Reader.Bits.Malformed("an edit is past the end of its map");
            return entries[nextOld++];
        }

        private Entry Append(Entry entry)
        {
            if (entry.Version == version) throw new NetException(NetError.Duplicate, "repeats an earlier key", Reader.Bits.Offset);
            entry.Version = version;
            newEntries.Add(entry);
            return entry;
        }

        private void Finish()
        {
            Keep(entries.Count - nextOld);
            Reader.ChangeCount(len, max, entries.Count, newEntries.Count, "items");
            bool trims = ReserveOrTrim(newEntries.Count);
            if (isReordered) Refill();
            List<Entry> old = entries;
            entries = newEntries;
            newEntries = old;
            newEntries.Clear();
            if (trims) Trim();
            // Room is made now, so that a tick which adds no entry allocates nothing.
            if (newEntries.Capacity < entries.Count) newEntries.Capacity = entries.Capacity;
            if (Removed.Capacity < entries.Count) Removed.Capacity = entries.Capacity;
        }

        /// <summary>Forgets the entries that are gone, and fills the game's Dictionary again, in the sender's order.</summary>
        private void Refill()
        {
            foreach (Entry entry in entries)
            {
                if (entry.Version == version) continue;
                byKey.Remove(entry.Key);
                Removed.Add(entry.Key);
            }
            Items.Clear();
            foreach (Entry entry in newEntries) Items[entry.Key] = entry.Value;
            if (Added.Count + Removed.Count > 0) Reader.ChangedMaps[Items] = this;
        }

        private void Trim()
        {
            Items.TrimExcess();
            byKey.TrimExcess();
            entries.TrimExcess();
            newEntries.TrimExcess();
            Added.TrimExcess();
        }

        private sealed class Entry : DeltaSlots
        {
            public K Key;
            public V Value;
            /// <summary>A key that is a number, as it was sent.</summary>
            public ulong KeyLow, KeyHigh;
            public int Version;

            public Entry(int slots) : base(slots) { }
        }
    }
}
