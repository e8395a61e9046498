namespace Netmsg
{
    using System;

    /// <summary>The header that goes before each body, and the largest body allowed in either direction.</summary>
    public sealed class Framing
    {
        /// <summary>The size of the receive buffer in hand-written BaseMsg clients.</summary>
        public const int DefaultMaxBody = 1 << 20;

        /// <summary>An int id, then the int length of the body: BaseMsg, and the default.</summary>
        public static readonly Framing IdLen =
            new Framing(new[] { HeaderField.Id(HeaderInt.I32Le), HeaderField.Len(HeaderInt.I32Le) }, LenCovers.Body);

        // A frame, and a read beside it, must fit in one array.
        private const int LargestBody = 1 << 30;

        private readonly HeaderField len, id, group;
        private readonly int countedHeader;

        /// <summary>A header with these fields, in this order. The largest body is lowered to what the length can say.</summary>
        /// <exception cref="ArgumentException">Unless there is one length, at most one id, and at most one group, beside an id.</exception>
        public Framing(HeaderField[] fields, LenCovers covers, int maxBody = DefaultMaxBody)
        {
            if (fields == null) throw new ArgumentNullException(nameof(fields));
            if (maxBody < 0) throw new ArgumentOutOfRangeException(nameof(maxBody));
            foreach (HeaderField field in fields)
            {
                if (field.Role == HeaderField.Roles.Len && len == null) len = field.At(HeaderLength);
                else if (field.Role == HeaderField.Roles.Id && id == null) id = field.At(HeaderLength);
                else if (field.Role == HeaderField.Roles.Group && group == null) group = field.At(HeaderLength);
                else throw new ArgumentException("a header has each of Len, Id and Group once at most", nameof(fields));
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

        /// <summary>Lends the frame that these bytes begin with, if all of it is there. It ends at its Offset + Length.</summary>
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
            frame = new Frame(id != null, group == null ? 0 : group.Read(bytes, offset), id == null ? 0 : id.Read(bytes, offset), bytes, offset + HeaderLength, body);
            return true;
        }

        internal int BodyLength(byte[] bytes, int header)
        {
            int claimed = len.Read(bytes, header);
            if (claimed < countedHeader || claimed - countedHeader > MaxBody) throw BadLength(claimed);
            return claimed - countedHeader;
        }

        internal void WriteHeader(byte[] bytes, int header, int groupCode, int idCode, int bodyLength)
        {
            len.Write(bytes, header, bodyLength + countedHeader);
            id?.Write(bytes, header, idCode);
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
