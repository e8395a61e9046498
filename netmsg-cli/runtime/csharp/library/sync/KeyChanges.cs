namespace Netmsg.Internal
{
    using System;
    using System.Collections;
    using System.Collections.Generic;

    /// <summary>The keys that came to and went from each map of a state when it was last read.</summary>
    internal sealed class KeyChanges
    {
        /// <summary>How many keys a new list has room for, so that a tick which only removes some allocates nothing.</summary>
        private const int Reserved = 64;

        private readonly Dictionary<object, KeyValuePair<IList, IList>> byMap = new Dictionary<object, KeyValuePair<IList, IList>>(4);

        // The lists are used again, each for keys of its own type.
        private readonly Dictionary<Type, Pool> pools = new Dictionary<Type, Pool>();

        public void Clear()
        {
            byMap.Clear();
            foreach (KeyValuePair<Type, Pool> pool in pools) pool.Value.Used = 0;
        }

        /// <summary>Returns an empty list, which is valid until <see cref="Clear"/>.</summary>
        public List<K> NewList<K>()
        {
            if (!pools.TryGetValue(typeof(K), out Pool pool)) pools.Add(typeof(K), pool = new Pool());
            // A map may need two in a later tick.
            while (pool.Lists.Count < pool.Used + 2) pool.Lists.Add(new List<K>(Reserved));
            var list = (List<K>)pool.Lists[pool.Used++];
            list.Clear();
            return list;
        }

        public void Add(object map, IList added, IList removed) => byMap[map] = new KeyValuePair<IList, IList>(added, removed);

        /// <summary>Returns a map's added or removed keys, or null if it has none.</summary>
        public List<K> Of<K>(object map, bool added)
        {
            byMap.TryGetValue(map, out KeyValuePair<IList, IList> lists);
            return (List<K>)(added ? lists.Key : lists.Value);
        }

        private sealed class Pool
        {
            public readonly List<IList> Lists = new List<IList>();
            public int Used;
        }
    }
}
