namespace Netmsg
{
    using System;
    using System.Collections.Generic;
    using Netmsg.Internal;

    // What generated code calls for collections.
    public sealed partial class NetReader
    {
        // The most unused slots that the collections of a reused message may keep in all. Without a
        // bound, a peer could make each of its lists large in turn.
        private const int MaxKeptSpare = 256 << 10;

        /// <summary>For each type of map, a stack of the OldEntries that are not in use.</summary>
        private Dictionary<Type, object> idleEntries;

        /// <summary>If it is set, the keys that each map gains and loses are noted here.</summary>
        internal KeyChanges KeyChanges { get; set; }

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

        /// <summary>Sets a map's entries aside. Returns null if that is of no use: they hold no objects, and keys are not tracked.</summary>
        internal OldEntries<K, V> KeepEntries<K, V>(Dictionary<K, V> map, bool holdsObjects, int count, IEqualityComparer<K> comparer = null)
        {
            if (!holdsObjects && KeyChanges == null) return null;
            idleEntries = idleEntries ?? new Dictionary<Type, object>();
            Type type = typeof(OldEntries<K, V>);
            if (!idleEntries.TryGetValue(type, out object idle)) idleEntries.Add(type, idle = new Stack<OldEntries<K, V>>(4));
            return OldEntries<K, V>.Of(map, count, comparer, KeyChanges, (Stack<OldEntries<K, V>>)idle);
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
