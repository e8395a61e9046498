namespace Netmsg
{
    using System;
    using System.Globalization;
    using System.Net;
    using System.Net.Sockets;

    /// <summary>A host's datagram, in the protocol of Mirror's NetworkDiscovery.</summary>
    internal sealed class LanResponse
    {
        // The first bytes of varints of two, three, eight and nine bytes.
        private const int TwoBytes = 0xF1, ThreeBytes = 0xF9, EightBytes = 0xFE, NineBytes = 0xFF;

        private string scheme;
        private string path;

        public long ServerId { get; private set; }

        /// <summary>The id's bytes, which tell hosts apart even where the layout was guessed wrongly.</summary>
        public string Key { get; private set; }

        public int? Port { get; private set; }

        public byte[] Data { get; private set; }

        /// <summary>Returns null for a datagram that is malformed, or from another game.</summary>
        public static LanResponse Parse(byte[] datagram, int length, long handshake, LanLayout layout)
        {
            var reader = new NetReader();
            reader.Begin(datagram, 0, length);
            var response = new LanResponse();
            try
            {
                if (reader.ReadInt64() != handshake) return null;
                int uriLength = reader.ReadUInt16() - 1;
                if (uriLength < 0 || !response.ParseUri(reader.ReadText(uriLength))) return null;
                int idStart = reader.Offset;
                response.ServerId = IsVarint(datagram, idStart, length - idStart, layout) ? ReadVarint(reader) : reader.ReadInt64();
                response.Key = layout == LanLayout.Any ? BitConverter.ToString(datagram, idStart, reader.Offset - idStart) : response.ServerId.ToString();
            }
            catch (NetException)
            {
                return null;
            }
            response.Data = new Frame(0, 0, datagram, reader.Offset, length - reader.Offset).ToArray();
            return response;
        }

        public string UriWithHost(IPAddress host)
        {
            string name = host.AddressFamily == AddressFamily.InterNetworkV6 ? "[" + host + "]" : host.ToString();
            return scheme + "://" + name + (Port == null ? "" : ":" + Port) + path;
        }

        // System.Uri refuses some of the machine names that Mirror sends, and the name is dropped anyway.
        private bool ParseUri(string uri)
        {
            int schemeEnd = uri.IndexOf("://", StringComparison.Ordinal);
            if (schemeEnd < 0 || !Uri.CheckSchemeName(scheme = uri.Substring(0, schemeEnd))) return false;
            int start = schemeEnd + 3, end = uri.IndexOfAny(new[] { '/', '?', '#' }, start);
            path = end < 0 ? "" : uri.Substring(end);
            string authority = uri.Substring(start, uri.Length - path.Length - start);
            string address = authority.Substring(authority.LastIndexOf('@') + 1);
            int colon = address.EndsWith("]", StringComparison.Ordinal) ? -1 : address.LastIndexOf(':');
            if (address == "" || colon == 0) return false;
            if (colon < 0 || colon == address.Length - 1) return true;
            ushort port;
            // TryParse would accept NUL characters after the number.
            if (address[address.Length - 1] == 0 || !ushort.TryParse(address.Substring(colon + 1), NumberStyles.None, CultureInfo.InvariantCulture, out port)) return false;
            Port = port;
            return true;
        }

        // Ids are random, so all but one varint in 65,536 take eight or nine bytes, and none ends in a zero.
        private static bool IsVarint(byte[] bytes, int at, int left, LanLayout layout)
        {
            if (layout != LanLayout.Any) return layout == LanLayout.Varint;
            return left < 8 || bytes[at] == NineBytes && left > 8 || bytes[at] == EightBytes && bytes[at + 7] != 0;
        }

        private static long ReadVarint(NetReader reader)
        {
            int first = reader.ReadByte();
            long zigzag = 0;
            if (first < TwoBytes) zigzag = first;
            else if (first < ThreeBytes) zigzag = 240 + ((first - TwoBytes) << 8) + reader.ReadByte();
            else if (first == ThreeBytes) zigzag = 2288 + (reader.ReadByte() << 8) + reader.ReadByte();
            else for (int i = 0; i < first - ThreeBytes + 2; i++) zigzag |= (long)reader.ReadByte() << 8 * i;
            return (zigzag >> 1 & long.MaxValue) ^ -(zigzag & 1);
        }
    }
}
