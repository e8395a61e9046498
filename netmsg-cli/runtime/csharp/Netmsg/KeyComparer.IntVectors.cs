// IVec2 and IVec3 as keys. Unity's own hashes of them are easy to make collide.
namespace Netmsg
{
    using System.Collections.Generic;
#if UNITY_5_3_OR_NEWER
    using Vector2Int = UnityEngine.Vector2Int;
    using Vector3Int = UnityEngine.Vector3Int;
#else
    using Vector2Int = Vector2<int>;
    using Vector3Int = Vector3<int>;
#endif

    internal sealed partial class KeyComparer : IEqualityComparer<Vector2Int>, IEqualityComparer<Vector3Int>
    {
        public bool Equals(Vector2Int a, Vector2Int b) => a.x == b.x && a.y == b.y;
        public bool Equals(Vector3Int a, Vector3Int b) => a.x == b.x && a.y == b.y && a.z == b.z;

        public int GetHashCode(Vector2Int key) => Hash(Hash(0, key.x), key.y);
        public int GetHashCode(Vector3Int key) => Hash(Hash(Hash(0, key.x), key.y), key.z);

        static partial void HashIntVector(object value, ref long bits)
        {
            if (value is Vector2Int) bits = Instance.GetHashCode((Vector2Int)value);
            if (value is Vector3Int) bits = Instance.GetHashCode((Vector3Int)value);
        }
    }
}
