namespace Netmsg
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Net;
    using System.Runtime.CompilerServices;
#if UNITY_5_3_OR_NEWER
    using Vector2Int = UnityEngine.Vector2Int;
    using Vector3Int = UnityEngine.Vector3Int;
#else
    using Vector2Int = Vector2<int>;
    using Vector3Int = Vector3<int>;
#endif

    /// <summary>
    /// Compares keys by value, as Rust does, through tuples and collections. Its hashes are seeded,
    /// so that a peer cannot choose keys that all collide.
    /// </summary>
    internal sealed class KeyComparer : IEqualityComparer<int>, IEqualityComparer<uint>,
        IEqualityComparer<long>, IEqualityComparer<ulong>, IEqualityComparer<string>, IEqualityComparer<object>,
        IEqualityComparer<Vector2Int>, IEqualityComparer<Vector3Int>
    {
        public static readonly KeyComparer Instance = new KeyComparer();

        private static readonly long Seed = BitConverter.ToInt64(Guid.NewGuid().ToByteArray(), 8);

        public bool Equals(int a, int b) => a == b;
        public bool Equals(uint a, uint b) => a == b;
        public bool Equals(long a, long b) => a == b;
        public bool Equals(ulong a, ulong b) => a == b;
        public bool Equals(string a, string b) => a == b;
        bool IEqualityComparer<object>.Equals(object a, object b) => Same(a, b);

        public bool Equals(Vector2Int a, Vector2Int b) => a.x == b.x && a.y == b.y;
        public bool Equals(Vector3Int a, Vector3Int b) => a.x == b.x && a.y == b.y && a.z == b.z;

        // Unity's own hashes of these are easy to make collide.
        public int GetHashCode(Vector2Int key) => Hash(Hash(0, key.x), key.y);
        public int GetHashCode(Vector3Int key) => Hash(Hash(Hash(0, key.x), key.y), key.z);

        public int GetHashCode(int key) => Hash(0, key);
        public int GetHashCode(uint key) => Hash(0, key);
        public int GetHashCode(long key) => Hash(0, key);
        public int GetHashCode(ulong key) => Hash(0, unchecked((long)key));
        public int GetHashCode(string key) => Hash(0, key);
        int IEqualityComparer<object>.GetHashCode(object key) => Hash(0, key);

        public static bool Same(object a, object b)
        {
            if (a == null || b == null || a is string) return object.Equals(a, b);
            if (a is IList list) return SameItems(list, (IList)b);
            if (a is IEnumerable unordered) return Unordered(unordered).SetEquals(Unordered((IEnumerable)b));
            if (a is ITuple tuple) return SameItems(Items(tuple), Items((ITuple)b));
            return a.Equals(b);
        }

        /// <summary>Adds a number to a hash, with the finalizer of SplitMix64.</summary>
        public static int Hash(int hash, long value)
        {
            unchecked
            {
                ulong mixed = (ulong)(value ^ Seed) + (ulong)hash * ((ulong)Seed | 1);
                mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
                mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
                return (int)(mixed ^ mixed >> 31);
            }
        }

        public static int Hash(int hash, string text)
        {
            text = text ?? "";
            foreach (char c in text) hash = Hash(hash, c);
            return Hash(hash, text.Length);
        }

        public static int Hash(int hash, object value)
        {
            if (value == null) return Hash(hash, -1);
            if (value is string text) return Hash(hash, text);
            if (value is ITuple tuple) return Hash(hash, Items(tuple));
            if (value is Guid guid) return Hash(hash, guid.ToByteArray());
            if (value is TimeSpan duration) return Hash(hash, duration.Ticks);
            if (value is IPAddress address) return Hash(hash, address.GetAddressBytes());
            if (value is IPEndPoint endPoint) return Hash(Hash(hash, endPoint.Address), endPoint.Port);
            if (value is IList list)
            {
                foreach (object item in list) hash = Hash(hash, item);
                return Hash(hash, list.Count);
            }
            if (value is IEnumerable unordered)
            {
                long sum = 0;
                foreach (object item in Entries(unordered)) sum += Hash(0, item);
                return Hash(hash, sum);
            }
            return Hash(hash, Bits(value));
        }

        // Returns all 64 bits where there are that many: .NET folds them into 32 in a way that is easy to make collide.
        private static long Bits(object value)
        {
            switch (Convert.GetTypeCode(value))
            {
                case TypeCode.Int64: return Convert.ToInt64(value);
                case TypeCode.UInt64: return unchecked((long)Convert.ToUInt64(value));
            }
            if (value is Vector2Int) return Instance.GetHashCode((Vector2Int)value);
            return value is Vector3Int ? Instance.GetHashCode((Vector3Int)value) : value.GetHashCode();
        }

        private static bool SameItems(IList a, IList b)
        {
            if (a.Count != b.Count) return false;
            for (int i = 0; i < a.Count; i++)
            {
                if (!Same(a[i], b[i])) return false;
            }
            return true;
        }

        private static object[] Items(ITuple tuple)
        {
            var items = new object[tuple.Length];
            for (int i = 0; i < items.Length; i++) items[i] = tuple[i];
            return items;
        }

        private static HashSet<object> Unordered(IEnumerable items) => new HashSet<object>(Entries(items), Instance);

        private static IEnumerable<object> Entries(IEnumerable items)
        {
            if (items is IDictionary map)
            {
                foreach (DictionaryEntry entry in map) yield return new[] { entry.Key, entry.Value };
            }
            else
            {
                foreach (object item in items) yield return item;
            }
        }
    }

    /// <summary><see cref="KeyComparer"/> for a key of any type.</summary>
    internal sealed class KeyComparer<T> : IEqualityComparer<T>
    {
        public static readonly KeyComparer<T> Instance = new KeyComparer<T>();

        public bool Equals(T a, T b) => KeyComparer.Same(a, b);

        public int GetHashCode(T key) => KeyComparer.Hash(0, (object)key);
    }
}
