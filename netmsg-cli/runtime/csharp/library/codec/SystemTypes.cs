// Rust's Duration, Uuid, IpAddr and SocketAddr, as TimeSpan, Guid, IPAddress and IPEndPoint.
namespace Netmsg
{
    using System;
    using System.Net;

    public sealed partial class NetReader
    {
        /// <summary>About how much memory an IPAddress takes.</summary>
        private const int AddressMemory = 80;

        /// <summary>Reads seconds and nanoseconds. A TimeSpan counts in 100 ns, so the rest is dropped.</summary>
        internal TimeSpan ReadTimeSpan()
        {
            int start = Offset;
            ulong seconds = ReadUInt64();
            uint nanoseconds = ReadUInt32();
            if (nanoseconds >= Wire.NanosecondsPerTick * TimeSpan.TicksPerSecond)
                throw new NetException(NetError.InvalidValue, nanoseconds + " nanoseconds is a second or more", start);
            long ticks = nanoseconds / Wire.NanosecondsPerTick;
            if (seconds > (ulong)((long.MaxValue - ticks) / TimeSpan.TicksPerSecond))
                throw new NetException(NetError.InvalidValue, seconds + " seconds is more than a TimeSpan holds", start);
            return new TimeSpan((long)seconds * TimeSpan.TicksPerSecond + ticks);
        }

        /// <summary>Reads 16 bytes in the order of the Guid's text.</summary>
        internal Guid ReadGuid()
        {
            if (end - position < 16) throw Truncated(16, Offset);
            return new Guid(ReadInt32Be(), ReadInt16Be(), ReadInt16Be(),
                ReadByte(), ReadByte(), ReadByte(), ReadByte(), ReadByte(), ReadByte(), ReadByte(), ReadByte());
        }

        internal IPAddress ReadIPAddress()
        {
            byte version = ReadByte();
            if (version != 4 && version != 6)
                throw new NetException(NetError.UnknownTag, "IP version " + version + " is neither 4 nor 6", Offset - 1);
            Claim(AddressMemory);
            var octets = new byte[version == 4 ? 4 : 16];
            ReadBlock(octets, 1);
            return new IPAddress(octets);
        }

        internal IPEndPoint ReadIPEndPoint() => new IPEndPoint(ReadIPAddress(), ReadUInt16());
    }

    public sealed partial class NetWriter
    {
        internal void WriteTimeSpan(TimeSpan value)
        {
            if (value.Ticks < 0) throw new NetException(NetError.InvalidValue, "is negative, which a Duration cannot be");
            WriteInt64(value.Ticks / TimeSpan.TicksPerSecond);
            WriteInt32((int)(value.Ticks % TimeSpan.TicksPerSecond) * Wire.NanosecondsPerTick);
        }

        internal void WriteGuid(Guid value)
        {
            // A Guid holds its first three groups little-endian.
            int at = Advance(16);
            value.TryWriteBytes(new Span<byte>(buffer, at, 16));
            Array.Reverse(buffer, at, 4);
            Array.Reverse(buffer, at + 4, 2);
            Array.Reverse(buffer, at + 6, 2);
        }

        internal void WriteIPAddress(IPAddress value)
        {
            if (value == null) throw NetException.NullData();
            byte[] octets = value.GetAddressBytes();
            WriteByte(octets.Length == 4 ? (byte)4 : (byte)6);
            WriteBlock(octets, 0, octets.Length);
        }

        internal void WriteIPEndPoint(IPEndPoint value)
        {
            if (value == null) throw NetException.NullData();
            WriteIPAddress(value.Address);
            WriteUInt16((ushort)value.Port);
        }
    }
}
