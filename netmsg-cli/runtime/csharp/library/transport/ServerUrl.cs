namespace Netmsg.Internal
{
    using System;

    /// <summary>Where a server is, and which transport reaches it.</summary>
    internal sealed class ServerUrl
    {
        public ServerUrl(string host, int port)
        {
            Host = host;
            Port = port;
        }

        public string Host { get; }

        public int Port { get; }

        /// <summary>Whether the scheme is tls or wss.</summary>
        public bool IsTls { get; private set; }

        /// <summary>The whole URL if the scheme is ws or wss, and otherwise null.</summary>
        public Uri WebSocket { get; private set; }

        /// <exception cref="ArgumentException">The text is no URL, or has an unknown scheme, or lacks a port that it needs.</exception>
        public static ServerUrl Parse(string url)
        {
            if (url == null) throw new ArgumentNullException(nameof(url));
            string text = url.Trim();
            Uri uri;
            if (!Uri.TryCreate(text.Contains("://") ? text : "tcp://" + text, UriKind.Absolute, out uri) || uri.Host == "")
                throw Refused(url, "is not a URL such as tcp://example.com:7777 or wss://example.com/game");
            bool isWebSocket = uri.Scheme == "ws" || uri.Scheme == "wss";
            if (!isWebSocket && uri.Scheme != "tcp" && uri.Scheme != "tls")
                throw Refused(url, "has the scheme " + uri.Scheme + ": use tcp, tls, ws or wss");
            if (uri.Port <= 0) throw Refused(url, "needs a port from 1 to 65535");
            return new ServerUrl(uri.IdnHost, uri.Port) { IsTls = uri.Scheme == "tls" || uri.Scheme == "wss", WebSocket = isWebSocket ? uri : null };
        }

        private static ArgumentException Refused(string url, string reason) => new ArgumentException("\"" + url + "\" " + reason, nameof(url));
    }
}
