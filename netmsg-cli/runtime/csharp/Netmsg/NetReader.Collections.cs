namespace Netmsg
{
    using System;
    using System.Collections.Generic;

    // What generated code calls for collections.
    public sealed partial class NetReader
    {
        // The most unused slots that the collections of a reused message may keep in all. Without a
        // bound, a peer could make each of its lists large in turn.
        private const int MaxKeptSpare = 256 << 10;

        // The old values of the maps being read, innermost last.
        private List<object> spares;

        /// <summary>Reads a collection's count, counts its items against the memory limit, and goes one level deeper.</summary>
        internal int BeginItems(Len len, int minLength, int memory, int max = Wire.NoMax)
        {
            return BeginItems(ReadCount(len, max, minLength, "items"), memory);
        }

        internal int BeginItems(int count, int memory)
        {
            Claim((long)count * memory);
            Enter();
            return count;
        }

        // Items of varying size that take the rest of a frame are counted by reading them once.

        internal Bookmark Mark() => new Bookmark { Position = position, MemoryLeft = memoryLeft };

        internal bool HasItem(int count, int memory, int max = Wire.NoMax)
        {
            if (count > max) throw Wire.OverMax(count, "items", max, Offset);
            if (!AtEnd) Claim(memory);
            return !AtEnd;
        }

        internal void Rewind(Bookmark mark)
        {
            position = mark.Position;
            memoryLeft = mark.MemoryLeft;
        }

        internal T[] Resize<T>(T[] items, int count)
        {
            if (items == null || items.Length != count) Array.Resize(ref items, count);
            return items;
        }

        /// <summary>Keeps the first items, so that their objects are reused.</summary>
        internal List<T> Resize<T>(List<T> items, int count)
        {
            if (items == null) items = new List<T>(count);
            if (items.Count > count) items.RemoveRange(count, items.Count - count);
            if (!MayKeep(items.Capacity - count)) items.Capacity = count;
            while (items.Count < count) items.Add(default(T));
            return items;
        }

        // A collection with the game's own comparer is replaced, since it might let a repeated key through.

        internal HashSet<T> Empty<T>(HashSet<T> items, int count, IEqualityComparer<T> comparer = null)
        {
            if (items == null || !IsSame(items.Comparer, comparer) || !MayKeep(items.EnsureCapacity(0) - count)) return new HashSet<T>(comparer);
            items.Clear();
            return items;
        }

        internal Dictionary<K, V> Empty<K, V>(Dictionary<K, V> map, int count, IEqualityComparer<K> comparer = null)
        {
            if (map == null || !IsSame(map.Comparer, comparer) || !MayKeep(map.EnsureCapacity(0) - count)) return new Dictionary<K, V>(comparer);
            map.Clear();
            return map;
        }

        /// <summary>Sets aside up to `count` of a map's values, and returns the mark for `TakeSpare`.</summary>
        internal int KeepValues<K, V>(Dictionary<K, V> map, int count) where V : class
        {
            if (spares == null) spares = new List<object>();
            int mark = spares.Count;
            if (map == null) return mark;
            foreach (var entry in map)
            {
                if (spares.Count - mark == count) break;
                spares.Add(entry.Value);
            }
            // They are taken in their old order, so that each is most likely reused for a value of its own size.
            spares.Reverse(mark, spares.Count - mark);
            return mark;
        }

        internal object TakeSpare(int mark)
        {
            if (spares.Count == mark) return null;
            object spare = spares[spares.Count - 1];
            spares.RemoveAt(spares.Count - 1);
            return spare;
        }

        internal NetException Duplicate(string what, int offset)
        {
            return new NetException(NetError.Duplicate, "repeats an earlier " + what, offset);
        }

        private static bool IsSame<T>(IEqualityComparer<T> actual, IEqualityComparer<T> wanted)
        {
            return ReferenceEquals(actual, wanted ?? EqualityComparer<T>.Default);
        }

        private bool MayKeep(int slots)
        {
            if (slots <= 0) return true;
            if (keptSpare + slots > MaxKeptSpare) return false;
            keptSpare += slots;
            return true;
        }

        internal struct Bookmark
        {
            public int Position;
            public long MemoryLeft;
        }
    }
}
