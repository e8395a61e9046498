namespace Netmsg
{
    using System;
    using System.Collections.Generic;

    /// <summary>The header that goes before each body, and the largest body allowed in either direction.</summary>
    public sealed class Framing
    {
        /// <summary>The default of <see cref="MaxBody"/>: the size of the receive buffer in typical hand-written clients.</summary>
        public const int DefaultMaxBody = 1 << 20;

        /// <summary>The default: an int id, and then the length of the body as an int.</summary>
        public static readonly Framing IdLen =
            new Framing(new[] { HeaderField.Id(HeaderInt.I32Le), HeaderField.Len(HeaderInt.I32Le) }, LenCovers.Body);

        // The largest MaxBody. A frame and the next read must fit in one array together.
        private const int LargestBody = 1 << 30;
        private const int MaxSpares = 4;

        private readonly HeaderField len, id, group;
        private readonly List<HeaderField> spares = new List<HeaderField>();
        private readonly int countedHeader;

        /// <summary>A header with these fields, in this order. The largest body is lowered to what the length can hold.</summary>
        /// <exception cref="ArgumentException">A header needs one length. It may have one id, one group if it has an id, and four spare fields.</exception>
        public Framing(HeaderField[] fields, LenCovers covers, int maxBody = DefaultMaxBody)
        {
            if (fields == null) throw new ArgumentNullException(nameof(fields));
            if (maxBody < 0) throw new ArgumentOutOfRangeException(nameof(maxBody));
            foreach (HeaderField field in fields)
            {
                if (field.Role == HeaderField.Roles.Len && len == null) len = field.At(HeaderLength);
                else if (field.Role == HeaderField.Roles.Id && id == null) id = field.At(HeaderLength);
                else if (field.Role == HeaderField.Roles.Group && group == null) group = field.At(HeaderLength);
                else if (field.Role == HeaderField.Roles.Spare && spares.Count < MaxSpares) spares.Add(field.At(HeaderLength));
                else throw new ArgumentException("a header has each of Len, Id and Group once at most, and Spare four times", nameof(fields));
                HeaderLength += field.Width;
            }
            if (len == null) throw new ArgumentException("a header needs a Len", nameof(fields));
            if (group != null && id == null) throw new ArgumentException("a header with a Group needs an Id", nameof(fields));
            if (covers == LenCovers.Following) countedHeader = HeaderLength - len.Offset - len.Width;
            if (covers == LenCovers.Frame) countedHeader = HeaderLength;
            MaxBody = Math.Min(Math.Min(maxBody, LargestBody), len.Max - countedHeader);
        }

        /// <summary>The size of the header.</summary>
        public int HeaderLength { get; }

        /// <summary>The largest body, sent or received.</summary>
        public int MaxBody { get; }

        /// <summary>The version that a client greets with. Only the server's framing of a managed protocol has one.</summary>
        internal string Version { get; private set; }

        internal ulong Fingerprint { get; private set; }

        internal bool HasId => id != null;

        /// <summary>The id that a managed connection keeps for its control frames: the largest that the header can hold.</summary>
        internal int ControlId => id == null ? 0 : id.Max;

        /// <summary>Finds the frame that these bytes begin with, if all of it is there. It borrows them, and ends at its Offset + Length.</summary>
        /// <exception cref="NetException">The header's length is negative or too large.</exception>
        public bool TryReadFrame(byte[] bytes, int offset, int length, out Frame frame)
        {
            Wire.CheckRange(bytes, offset, length);
            int body = length < HeaderLength ? 0 : BodyLength(bytes, offset);
            if (body > length - HeaderLength)
            {
                frame = default(Frame);
                return false;
            }
            frame = new Frame(this, id != null, group == null ? 0 : group.Read(bytes, offset), id == null ? 0 : id.Read(bytes, offset), bytes, offset + HeaderLength, body);
            return true;
        }

        internal bool IsControl(Frame frame) => Version != null && frame.Id == ControlId && frame.Group == 0;

        internal Framing WithVersion(string version, ulong fingerprint)
        {
            Version = version;
            Fingerprint = fingerprint;
            return this;
        }

        internal int? ReadSpare(byte[] bytes, int header, int index)
        {
            return index >= 0 && index < spares.Count ? spares[index].Read(bytes, header) : (int?)null;
        }

        internal int BodyLength(byte[] bytes, int header)
        {
            int claimed = len.Read(bytes, header);
            if (claimed < countedHeader || claimed - countedHeader > MaxBody) throw BadLength(claimed);
            return claimed - countedHeader;
        }

        /// <summary>The length that the bytes before a body give it, unless they cannot be a header with this group and id.</summary>
        internal long? LengthBefore(byte[] bytes, int body, int groupCode, int idCode)
        {
            int header = body - HeaderLength;
            if (header < 0 || HasId && (id.Read(bytes, header) != idCode || (group?.Read(bytes, header) ?? 0) != groupCode)) return null;
            return (long)len.Read(bytes, header) - countedHeader;
        }

        internal void WriteHeader(byte[] bytes, int header, int groupCode, int idCode, int bodyLength)
        {
            len.Write(bytes, header, bodyLength + countedHeader);
            id?.Write(bytes, header, idCode);
            for (int i = 0; i < spares.Count; i++) spares[i].Write(bytes, header, 0);
            if (group != null) group.Write(bytes, header, groupCode);
            else if (groupCode != 0) throw new NetException(NetError.IdOutOfRange, "group " + groupCode + " needs a header with a group");
        }

        private NetException BadLength(int claimed)
        {
            if (claimed < 0) return new NetException(NetError.InvalidLength, "negative frame length " + claimed);
            if (claimed < countedHeader)
                return new NetException(NetError.InvalidLength, "frame length " + claimed + " is less than the " + countedHeader + " header bytes that it counts");
            return new NetException(NetError.FrameTooLarge, "frame body of " + (claimed - countedHeader) + " bytes is over the limit of " + MaxBody);
        }
    }
}
