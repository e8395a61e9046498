namespace Netmsg
{
    using System;
    using System.Runtime.CompilerServices;

    /// <summary>The width and byte order of a header's field.</summary>
    public enum HeaderInt
    {
        /// <summary>One byte, unsigned.</summary>
        U8,
        /// <summary>Two bytes, unsigned, little-endian.</summary>
        U16Le,
        /// <summary>Two bytes, unsigned, big-endian.</summary>
        U16Be,
        /// <summary>Four bytes, signed, little-endian.</summary>
        I32Le,
        /// <summary>Four bytes, signed, big-endian.</summary>
        I32Be,
    }

    /// <summary>What the length in a header counts.</summary>
    public enum LenCovers
    {
        /// <summary>The body alone.</summary>
        Body,
        /// <summary>All that follows the length: the rest of the header, and the body.</summary>
        Following,
        /// <summary>The whole frame, with the length itself.</summary>
        Frame,
    }

    /// <summary>One field of a frame's header.</summary>
    public sealed class HeaderField
    {
        internal readonly Roles Role;
        internal readonly int Offset;
        internal readonly int Width;
        internal readonly int Max;
        private readonly HeaderInt type;

        private HeaderField(Roles role, HeaderInt type, int offset)
        {
            if (type < HeaderInt.U8 || type > HeaderInt.I32Be) throw new ArgumentOutOfRangeException(nameof(type));
            this.type = type;
            Role = role;
            Offset = offset;
            Width = type == HeaderInt.U8 ? 1 : type < HeaderInt.I32Le ? 2 : 4;
            Max = Width == 4 ? int.MaxValue : (1 << 8 * Width) - 1;
        }

        internal enum Roles { Len, Id, Group, Spare }

        /// <summary>The length.</summary>
        public static HeaderField Len(HeaderInt type) => new HeaderField(Roles.Len, type, 0);

        /// <summary>The message's id.</summary>
        public static HeaderField Id(HeaderInt type) => new HeaderField(Roles.Id, type, 0);

        /// <summary>The message's group: the second code of a two-code header.</summary>
        public static HeaderField Group(HeaderInt type) => new HeaderField(Roles.Group, type, 0);

        /// <summary>A field that plays no part in dispatch, such as flags. It is written as 0, and <see cref="Frame.Spare"/> reads it.</summary>
        public static HeaderField Spare(HeaderInt type) => new HeaderField(Roles.Spare, type, 0);

        internal HeaderField At(int offset) => new HeaderField(Role, type, offset);

        internal int Read(byte[] bytes, int header)
        {
            int at = header + Offset;
            switch (type)
            {
                case HeaderInt.I32Le: return NetReader.Get(bytes, at);
                case HeaderInt.I32Be: return bytes[at] << 24 | bytes[at + 1] << 16 | bytes[at + 2] << 8 | bytes[at + 3];
                case HeaderInt.U16Le: return bytes[at] | bytes[at + 1] << 8;
                case HeaderInt.U16Be: return bytes[at] << 8 | bytes[at + 1];
                default: return bytes[at];
            }
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void Write(byte[] bytes, int header, int value)
        {
            if (type == HeaderInt.I32Le) NetWriter.Put(bytes, header + Offset, value);
            else WriteBytewise(bytes, header, value);
        }

        private void WriteBytewise(byte[] bytes, int header, int value)
        {
            if (Width < 4 && (value < 0 || value > Max))
                throw new NetException(NetError.IdOutOfRange, (Role == Roles.Id ? "id " : "group ") + value + " does not fit the header, which holds 0 to " + Max);
            for (int i = 0; i < Width; i++)
                bytes[header + Offset + (type == HeaderInt.U16Le ? i : Width - 1 - i)] = unchecked((byte)(value >> 8 * i));
        }
    }
}
