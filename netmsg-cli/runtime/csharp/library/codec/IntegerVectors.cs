// glam's integer vectors. In Unity, IVec2 and IVec3 are Vector2Int and Vector3Int instead.
namespace Netmsg
{
    using System;

    /// <summary>A vector of two integers.</summary>
    /// <typeparam name="T">The type of each component.</typeparam>
    public struct Vector2<T> : IEquatable<Vector2<T>> where T : struct, IEquatable<T>
    {
        /// <summary>A component.</summary>
        public T x, y;

        /// <summary>Sets each component.</summary>
        public Vector2(T x, T y)
        {
            this.x = x;
            this.y = y;
        }

        /// <inheritdoc/>
        public bool Equals(Vector2<T> other) => x.Equals(other.x) && y.Equals(other.y);

        /// <inheritdoc/>
        public override bool Equals(object other) => other is Vector2<T> && Equals((Vector2<T>)other);

        /// <inheritdoc/>
        public override int GetHashCode() => KeyComparer.Hash(0, new[] { x, y });

        /// <inheritdoc/>
        public override string ToString() => "(" + x + ", " + y + ")";
    }

    /// <summary>A vector of three integers.</summary>
    /// <typeparam name="T">The type of each component.</typeparam>
    public struct Vector3<T> : IEquatable<Vector3<T>> where T : struct, IEquatable<T>
    {
        /// <summary>A component.</summary>
        public T x, y, z;

        /// <summary>Sets each component.</summary>
        public Vector3(T x, T y, T z)
        {
            this.x = x;
            this.y = y;
            this.z = z;
        }

        /// <inheritdoc/>
        public bool Equals(Vector3<T> other) => x.Equals(other.x) && y.Equals(other.y) && z.Equals(other.z);

        /// <inheritdoc/>
        public override bool Equals(object other) => other is Vector3<T> && Equals((Vector3<T>)other);

        /// <inheritdoc/>
        public override int GetHashCode() => KeyComparer.Hash(0, new[] { x, y, z });

        /// <inheritdoc/>
        public override string ToString() => "(" + x + ", " + y + ", " + z + ")";
    }

    /// <summary>A vector of four integers.</summary>
    /// <typeparam name="T">The type of each component.</typeparam>
    public struct Vector4<T> : IEquatable<Vector4<T>> where T : struct, IEquatable<T>
    {
        /// <summary>A component.</summary>
        public T x, y, z, w;

        /// <summary>Sets each component.</summary>
        public Vector4(T x, T y, T z, T w)
        {
            this.x = x;
            this.y = y;
            this.z = z;
            this.w = w;
        }

        /// <inheritdoc/>
        public bool Equals(Vector4<T> other) => x.Equals(other.x) && y.Equals(other.y) && z.Equals(other.z) && w.Equals(other.w);

        /// <inheritdoc/>
        public override bool Equals(object other) => other is Vector4<T> && Equals((Vector4<T>)other);

        /// <inheritdoc/>
        public override int GetHashCode() => KeyComparer.Hash(0, new[] { x, y, z, w });

        /// <inheritdoc/>
        public override string ToString() => "(" + x + ", " + y + ", " + z + ", " + w + ")";
    }
}
