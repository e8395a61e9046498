#if !UNITY_WEBGL || UNITY_EDITOR
namespace Netmsg.Internal
{
    using System;
    using System.IO;
    using System.Linq;
    using System.Net.WebSockets;
    using System.Security.Cryptography;
    using System.Text;
    using System.Text.RegularExpressions;
    using System.Threading.Tasks;

    /// <summary>
    /// The HTTP request that opens a WebSocket, and the checks on its answer (RFC 6455, section 4.1).
    /// ClientWebSocket does this too, but only on a socket of its own, which Mono gives no way to set up.
    /// </summary>
    internal static class WebSocketHandshake
    {
        private const int MaxAnswerBytes = 64 << 10;

        // The server appends this to the client's key, and answers with the hash.
        private const string KeySuffix = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

        /// <exception cref="WebSocketException">The server refused, or does not speak WebSocket.</exception>
        public static async Task RunAsync(Stream stream, Uri url)
        {
            string key = Convert.ToBase64String(Guid.NewGuid().ToByteArray());
            byte[] request = Encoding.ASCII.GetBytes(Request(url, key));
            await stream.WriteAsync(request, 0, request.Length);

            string status = await ReadLineAsync(stream, MaxAnswerBytes);
            if (!Regex.IsMatch(status, @"^HTTP/1\.1 101\s")) throw Failure("is \"" + status.Trim() + "\", and not status 101");
            var headers = new StringBuilder();
            for (string line; (line = await ReadLineAsync(stream, MaxAnswerBytes - headers.Length)).Trim() != "";) headers.Append(line);
            CheckHeaders(headers.ToString(), key);
        }

        internal static string Request(Uri url, string key)
        {
            // Only Host has the brackets of an IPv6 address, and only IdnHost is sure to be ASCII.
            string host = url.HostNameType == UriHostNameType.IPv6 ? url.Host : url.IdnHost;
            return "GET " + url.PathAndQuery + " HTTP/1.1\r\n"
                + "Host: " + host + (url.IsDefaultPort ? "" : ":" + url.Port) + "\r\n"
                + "Connection: Upgrade\r\nUpgrade: websocket\r\n"
                + "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: " + key + "\r\n\r\n";
        }

        // One byte at a time, because the server's first frames may follow at once.
        private static async Task<string> ReadLineAsync(Stream stream, int maxBytes)
        {
            var line = new StringBuilder();
            var next = new byte[1];
            while (next[0] != '\n')
            {
                if (line.Length == maxBytes) throw Failure("is too long");
                if (await stream.ReadAsync(next, 0, 1) == 0) throw Failure("ended early: the server closed the connection");
                line.Append((char)next[0]);
            }
            return line.ToString();
        }

        private static void CheckHeaders(string headers, string key)
        {
            ILookup<string, string> values = headers.Split('\n')
                .Select(line => line.Split(new[] { ':' }, 2))
                .Where(parts => parts.Length == 2)
                .SelectMany(parts => parts[1].Split(','), (parts, value) => new[] { parts[0], value.Trim() })
                .Where(pair => pair[1] != "")
                .ToLookup(pair => pair[0], pair => pair[1], StringComparer.OrdinalIgnoreCase);
            if (!values["Upgrade"].Contains("websocket", StringComparer.OrdinalIgnoreCase)) throw Failure("lacks \"Upgrade: websocket\"");
            if (!values["Connection"].Contains("Upgrade", StringComparer.OrdinalIgnoreCase)) throw Failure("lacks \"Connection: Upgrade\"");
            if (!values["Sec-WebSocket-Accept"].Contains(AcceptFor(key))) throw Failure("lacks the right Sec-WebSocket-Accept");
            if (values.Contains("Sec-WebSocket-Extensions") || values.Contains("Sec-WebSocket-Protocol"))
                throw Failure("names an extension or a subprotocol, and the client offered none");
        }

        private static string AcceptFor(string key)
        {
            using (var sha1 = SHA1.Create()) return Convert.ToBase64String(sha1.ComputeHash(Encoding.ASCII.GetBytes(key + KeySuffix)));
        }

        private static WebSocketException Failure(string fault) => new WebSocketException("the answer to the WebSocket handshake " + fault);
    }
}
#endif
