namespace Netmsg
{
#if UNITY_5_3_OR_NEWER
    using UnityEngine;
#else
    /// <summary>Stands in for Unity's Vector2, outside Unity.</summary>
    public struct Vector2
    {
        /// <summary>A component.</summary>
        public float x, y;

        /// <summary>Sets each component.</summary>
        public Vector2(float x, float y)
        {
            this.x = x;
            this.y = y;
        }
    }

    /// <summary>Stands in for Unity's Vector3, outside Unity.</summary>
    public struct Vector3
    {
        /// <summary>A component.</summary>
        public float x, y, z;

        /// <summary>Sets each component.</summary>
        public Vector3(float x, float y, float z)
        {
            this.x = x;
            this.y = y;
            this.z = z;
        }
    }

    /// <summary>Stands in for Unity's Vector4, outside Unity.</summary>
    public struct Vector4
    {
        /// <summary>A component.</summary>
        public float x, y, z, w;

        /// <summary>Sets each component.</summary>
        public Vector4(float x, float y, float z, float w)
        {
            this.x = x;
            this.y = y;
            this.z = z;
            this.w = w;
        }
    }

    /// <summary>Stands in for Unity's Quaternion, outside Unity.</summary>
    public struct Quaternion
    {
        /// <summary>A component.</summary>
        public float x, y, z, w;

        /// <summary>Sets each component.</summary>
        public Quaternion(float x, float y, float z, float w)
        {
            this.x = x;
            this.y = y;
            this.z = z;
            this.w = w;
        }
    }
#endif

    // The length is checked once for a whole vector. Vectors are passed by reference, since Mono copies structs slowly.
    public sealed partial class NetReader
    {
        internal void ReadVector2(ref Vector2 value)
        {
            int at = Advance(8);
            byte[] bytes = buffer;
            value.x = GetSingle(bytes, at);
            value.y = GetSingle(bytes, at + 4);
        }

        internal void ReadVector3(ref Vector3 value)
        {
            int at = Advance(12);
            byte[] bytes = buffer;
            value.x = GetSingle(bytes, at);
            value.y = GetSingle(bytes, at + 4);
            value.z = GetSingle(bytes, at + 8);
        }

        internal void ReadVector4(ref Vector4 value)
        {
            int at = Advance(16);
            byte[] bytes = buffer;
            value.x = GetSingle(bytes, at);
            value.y = GetSingle(bytes, at + 4);
            value.z = GetSingle(bytes, at + 8);
            value.w = GetSingle(bytes, at + 12);
        }

        internal void ReadQuaternion(ref Quaternion value)
        {
            int at = Advance(16);
            byte[] bytes = buffer;
            value.x = GetSingle(bytes, at);
            value.y = GetSingle(bytes, at + 4);
            value.z = GetSingle(bytes, at + 8);
            value.w = GetSingle(bytes, at + 12);
        }
    }

    public sealed partial class NetWriter
    {
        internal void WriteVector2(ref Vector2 value)
        {
            int at = Advance(8);
            byte[] bytes = buffer;
            PutSingle(bytes, at, value.x);
            PutSingle(bytes, at + 4, value.y);
        }

        internal void WriteVector3(ref Vector3 value)
        {
            int at = Advance(12);
            byte[] bytes = buffer;
            PutSingle(bytes, at, value.x);
            PutSingle(bytes, at + 4, value.y);
            PutSingle(bytes, at + 8, value.z);
        }

        internal void WriteVector4(ref Vector4 value)
        {
            int at = Advance(16);
            byte[] bytes = buffer;
            PutSingle(bytes, at, value.x);
            PutSingle(bytes, at + 4, value.y);
            PutSingle(bytes, at + 8, value.z);
            PutSingle(bytes, at + 12, value.w);
        }

        internal void WriteQuaternion(ref Quaternion value)
        {
            int at = Advance(16);
            byte[] bytes = buffer;
            PutSingle(bytes, at, value.x);
            PutSingle(bytes, at + 4, value.y);
            PutSingle(bytes, at + 8, value.z);
            PutSingle(bytes, at + 12, value.w);
        }
    }
}
