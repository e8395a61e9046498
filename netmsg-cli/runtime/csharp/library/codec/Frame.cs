namespace Netmsg
{
    /// <summary>A message's id and body. The bytes are borrowed: a splitter reuses them at its next call.</summary>
    public readonly struct Frame
    {
        // The framing of the header that comes before the body in Buffer, or null if there is none.
        private readonly Framing framing;

        /// <summary>Wraps a frame that other code has already split from a stream.</summary>
        public Frame(int group, int id, byte[] bytes, int offset, int length) : this(null, true, group, id, bytes, offset, length)
        {
            Wire.CheckRange(bytes, offset, length);
        }

        internal Frame(Framing framing, bool hasId, int group, int id, byte[] bytes, int offset, int length)
        {
            this.framing = framing;
            HasId = hasId;
            Group = group;
            Id = id;
            Buffer = bytes;
            Offset = offset;
            Length = length;
        }

        /// <summary>Whether the header has an id.</summary>
        public bool HasId { get; }

        /// <summary>The group, or 0 where the header has none.</summary>
        public int Group { get; }

        /// <summary>The id, or 0 where the header has none.</summary>
        public int Id { get; }

        /// <summary>The array that holds the body.</summary>
        public byte[] Buffer { get; }

        /// <summary>Where the body begins in <see cref="Buffer"/>.</summary>
        public int Offset { get; }

        /// <summary>The length of the body.</summary>
        public int Length { get; }

        /// <summary>Returns the header's spare field at this index, counted from 0, or null if it has none.</summary>
        public int? Spare(int index) => framing?.ReadSpare(Buffer, Offset - framing.HeaderLength, index);

        /// <summary>A copy of the body.</summary>
        public byte[] ToArray()
        {
            var body = new byte[Length];
            if (Length > 0) System.Buffer.BlockCopy(Buffer, Offset, body, 0, Length);
            return body;
        }

        internal static string Describe(int group, int id) => (group == 0 ? "" : group + ":") + id;
    }
}
