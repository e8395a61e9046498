namespace Netmsg.Internal
{
    using System;
    using System.Collections.Generic;

    /// <summary>Where a server is, and which transport reaches it.</summary>
    internal sealed class ServerUrl
    {
        public ServerUrl(string host, int port)
        {
            Host = host;
            Port = port;
            Text = "tcp://" + (host.Contains(":") ? "[" + host + "]" : host) + ":" + port;
        }

        public string Host { get; }

        public int Port { get; }

        /// <summary>The URL as the game wrote it.</summary>
        public string Text { get; private set; }

        /// <summary>Whether the scheme is tls, wss or https.</summary>
        public bool IsTls { get; private set; }

        /// <summary>The whole URL if the scheme is https, and otherwise null.</summary>
        public Uri WebTransport { get; private set; }

        /// <summary>Set if the game has added a transport for the scheme.</summary>
        public Func<string, INetTransport> OpenPlugged { get; private set; }

        /// <summary>The whole URL if the scheme is ws or wss, and otherwise null.</summary>
        public Uri WebSocket { get; private set; }

        /// <exception cref="ArgumentException">The text is no URL, or has an unknown scheme, or lacks a port that it needs.</exception>
        public static ServerUrl Parse(string url, Dictionary<string, Func<string, INetTransport>> plugged = null)
        {
            if (url == null) throw new ArgumentNullException(nameof(url));
            string text = url.Trim();
            int schemeEnd = text.IndexOf("://", StringComparison.Ordinal);
            string scheme = schemeEnd < 0 ? "tcp" : text.Substring(0, schemeEnd).ToLowerInvariant();
            bool isTls = scheme == "tls" || scheme == "wss" || scheme == "https";
            if (plugged != null && plugged.ContainsKey(scheme)) return new ServerUrl("", 0) { Text = text, IsTls = isTls, OpenPlugged = plugged[scheme] };
            Uri uri;
            if (!Uri.TryCreate(schemeEnd < 0 ? "tcp://" + text : text, UriKind.Absolute, out uri) || uri.Host == "")
                throw Refused(url, "is not a URL such as tcp://example.com:7777 or wss://example.com/game");
            bool isWebSocket = scheme == "ws" || scheme == "wss";
            if (!isWebSocket && !isTls && scheme != "tcp") throw Refused(url, "has the scheme " + scheme + ": use tcp, tls, ws, wss or https, or call AddTransport");
            if (uri.Port <= 0) throw Refused(url, "needs a port from 1 to 65535");
            return new ServerUrl(uri.IdnHost, uri.Port) { Text = text, IsTls = isTls, WebSocket = isWebSocket ? uri : null, WebTransport = scheme == "https" ? uri : null };
        }

        private static ArgumentException Refused(string url, string reason) => new ArgumentException("\"" + url + "\" " + reason, nameof(url));
    }
}
