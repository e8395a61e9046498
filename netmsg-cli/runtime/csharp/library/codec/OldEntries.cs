namespace Netmsg.Internal
{
    using System.Collections.Generic;

    /// <summary>The entries that a map had before it was read into, so that each key gets its own objects back.</summary>
    internal sealed class OldEntries<K, V>
    {
        // What is kept for later maps: how many of these objects, and how many entries each may have room for in vain.
        private const int MaxIdle = 4, MaxSpare = 64 << 10;

        private readonly Stack<OldEntries<K, V>> idle;
        private readonly List<KeyValuePair<K, V>> entries = new List<KeyValuePair<K, V>>();
        private readonly List<bool> isTaken = new List<bool>();

        /// <summary>The position of each key. It is filled only once a key is not the next one.</summary>
        private Dictionary<K, int> positions;

        private KeyChanges changes;
        private List<K> added, removed;

        // The entry that is expected next, and the first that may not be taken yet.
        private int next, firstFree;

        private OldEntries(Stack<OldEntries<K, V>> idle) => this.idle = idle;

        /// <summary>The key that is expected next, so that an equal string can be reused.</summary>
        public K NextKey => next < entries.Count ? entries[next].Key : default(K);

        /// <summary>Sets a map's entries aside. `count` is how many it will have.</summary>
        public static OldEntries<K, V> Of(Dictionary<K, V> map, int count, IEqualityComparer<K> comparer, KeyChanges changes, Stack<OldEntries<K, V>> idle)
        {
            OldEntries<K, V> old = idle.Count > 0 ? idle.Pop() : new OldEntries<K, V>(idle);
            old.Begin(map, count, comparer ?? EqualityComparer<K>.Default);
            old.changes = changes;
            return old;
        }

        /// <summary>Returns the old value of a key. A new key gets another's, unless keys are being tracked.</summary>
        public V Take(K key)
        {
            if (next == entries.Count || isTaken[next] || !positions.Comparer.Equals(entries[next].Key, key))
            {
                int found = Find(key);
                if (found < 0)
                {
                    if (changes != null) (added = added ?? changes.NewList<K>()).Add(key);
                    return default(V);
                }
                next = found;
            }
            isTaken[next] = true;
            return entries[next++].Value;
        }

        /// <summary>Call it once the map has been read.</summary>
        public void End(Dictionary<K, V> map)
        {
            for (int i = 0; changes != null && i < entries.Count; i++)
            {
                if (!isTaken[i]) (removed = removed ?? changes.NewList<K>()).Add(entries[i].Key);
            }
            if (added != null || removed != null) changes.Add(map, added, removed);
            changes = null;
            added = removed = null;
            entries.Clear();
            isTaken.Clear();
            if (positions.Count > 0) positions.Clear();
            if (idle.Count < MaxIdle && entries.Capacity - 4 * map.Count <= MaxSpare) idle.Push(this);
        }

        private void Begin(Dictionary<K, V> map, int count, IEqualityComparer<K> comparer)
        {
            if (positions == null || !ReferenceEquals(positions.Comparer, comparer)) positions = new Dictionary<K, int>(comparer);
            next = firstFree = 0;
            // Room is made as soon as a map grows, so that a later message in which it does not allocates nothing.
            if (entries.Capacity < count && count <= MaxSpare)
            {
                entries.Capacity = isTaken.Capacity = 2 * count;
                positions.EnsureCapacity(2 * count);
            }
            if (map == null) return;
            foreach (KeyValuePair<K, V> entry in map)
            {
                entries.Add(entry);
                isTaken.Add(false);
            }
        }

        private int Find(K key)
        {
            if (positions.Count == 0)
            {
                for (int i = 0; i < entries.Count; i++) positions[entries[i].Key] = i;
            }
            if (positions.TryGetValue(key, out int found) && !isTaken[found]) return found;
            while (firstFree < entries.Count && isTaken[firstFree]) firstFree++;
            return changes == null && firstFree < entries.Count ? firstFree : -1;
        }
    }
}
