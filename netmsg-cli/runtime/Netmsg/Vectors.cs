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

    public sealed partial class NetReader
    {
        internal Vector2 ReadVector2() => new Vector2(ReadSingle(), ReadSingle());

        internal Vector3 ReadVector3() => new Vector3(ReadSingle(), ReadSingle(), ReadSingle());

        internal Vector4 ReadVector4() => new Vector4(ReadSingle(), ReadSingle(), ReadSingle(), ReadSingle());

        internal Quaternion ReadQuaternion() => new Quaternion(ReadSingle(), ReadSingle(), ReadSingle(), ReadSingle());
    }

    public sealed partial class NetWriter
    {
        internal void WriteVector2(Vector2 value)
        {
            WriteSingle(value.x);
            WriteSingle(value.y);
        }

        internal void WriteVector3(Vector3 value)
        {
            WriteSingle(value.x);
            WriteSingle(value.y);
            WriteSingle(value.z);
        }

        internal void WriteVector4(Vector4 value)
        {
            WriteSingle(value.x);
            WriteSingle(value.y);
            WriteSingle(value.z);
            WriteSingle(value.w);
        }

        internal void WriteQuaternion(Quaternion value) => WriteVector4(new Vector4(value.x, value.y, value.z, value.w));
    }
}
