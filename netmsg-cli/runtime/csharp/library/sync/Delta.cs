namespace Netmsg
{
    using System;

    /// <summary>A whole state, or the changes from an earlier one. Pass it to a <see cref="DeltaDecoder{T}"/>.</summary>
    /// <typeparam name="T">The type of the state.</typeparam>
    public sealed class Delta<T>
    {
        /// <summary>An empty delta, which no decoder accepts. Only Rust makes real ones.</summary>
        public Delta() : this(Array.Empty<byte>(), null) { }

        internal Delta(byte[] bytes, DeltaFormat<T> format)
        {
            Bytes = bytes;
            Length = bytes.Length;
            Format = format;
        }

        /// <summary>How many bytes it has.</summary>
        public int Length { get; private set; }

        /// <summary>Holds the bytes, from 0 to <see cref="Length"/>.</summary>
        internal byte[] Bytes { get; private set; }

        /// <summary>Null until it has been read. The field decides it, since T does not show the encodings.</summary>
        internal DeltaFormat<T> Format { get; private set; }

        /// <summary>Copies the bytes in. The buffer has room to spare, because deltas vary in size.</summary>
        internal void Set(byte[] bytes, int offset, int length, DeltaFormat<T> format)
        {
            if (length > Bytes.Length) Bytes = new byte[Math.Max(length, 2L * Bytes.Length)];
            Buffer.BlockCopy(bytes, offset, Bytes, 0, length);
            Length = length;
            Format = format;
        }
    }
}
