namespace Netmsg
{
    using System;
    using System.Collections.Generic;
    using System.Net;
    using Netmsg.Internal;

    /// <summary>
    /// A client for TCP, TLS, WebSocket and WebTransport that never blocks. Call <see cref="Poll"/> from Update:
    /// handlers run inside it. Use a client from one thread only.
    /// </summary>
    public sealed partial class NetClient : IDisposable
    {
        private readonly MessageSet incoming;
        private readonly Framing outgoing;
        private readonly IPlatform platform;
        private readonly PendingCalls calls;
        private readonly Dictionary<string, Func<string, INetTransport>> plugged = new Dictionary<string, Func<string, INetTransport>>();

        // Earlier connections that may still be sending their last messages.
        private readonly List<OrderlyClose> closing = new List<OrderlyClose>();

        // The close that the game asked for, if that is how the last connection ended.
        private OrderlyClose requestedClose;
        private ServerUrl[] server;
        private Connection connection;

        // The number of the current attempt to reconnect, or 0 after Connect.
        private int attempt;
        private TimeSpan nextAttemptAt;

        /// <summary>Creates a client that raises the events of the set it receives, and sends with the framing of the other set.</summary>
        public NetClient(MessageSet incoming, Framing outgoing) : this(incoming, outgoing, new SystemPlatform()) { }

        internal NetClient(MessageSet incoming, Framing outgoing, IPlatform platform)
        {
            if (incoming == null) throw new ArgumentNullException(nameof(incoming));
            if (outgoing == null) throw new ArgumentNullException(nameof(outgoing));
            this.incoming = incoming;
            this.outgoing = outgoing;
            this.platform = platform;
            calls = new PendingCalls(incoming);
            if (IsManaged) Reconnect = new NetReconnect();
        }

        /// <summary>Raised when a connection has been made, also after a reconnect.</summary>
        public event Action Connected;

        /// <summary>Raised once for each Connect and each attempt to reconnect, with the exception behind it or null. A handler may call Connect.</summary>
        public event Action<DisconnectReason, Exception> Disconnected;

        /// <summary>Raised after <see cref="Disconnected"/> if another attempt will follow, with its number, from 1, and the wait before it.</summary>
        public event Action<int, TimeSpan> Reconnecting;

        /// <summary>The state of the connection: whether the client is connected, or trying to connect.</summary>
        public ClientState State { get; private set; }

        /// <summary>
        /// The WebSocket close code behind the latest <see cref="Disconnected"/>: 1000 for a kick, 1001 for a shutdown, and
        /// 1005 if the server's close message had no code. Null if no close message ended the connection, as over tcp and tls.
        /// </summary>
        public int? CloseCode { get; private set; }

        /// <summary>Whether a managed connection has lost its link and is dialling again. It stays Connected meanwhile.</summary>
        public bool IsResuming => connection != null && connection.IsResuming;

        /// <summary>The URL of the current link, or null if there is none.</summary>
        public string Url => connection?.Url;

        private bool IsManaged => incoming.SetFraming.Version != null;

        /// <summary>Starts to connect over TCP to a host name, or an IPv4 or IPv6 address. Messages may be sent at once.</summary>
        /// <exception cref="InvalidOperationException">The client is connected or connecting already.</exception>
        /// <exception cref="PlatformNotSupportedException">This is a WebGL build.</exception>
        public void Connect(string host, int port)
        {
            if (string.IsNullOrWhiteSpace(host)) throw new ArgumentException("the host is empty", nameof(host));
            if (port <= 0 || port > IPEndPoint.MaxPort) throw new ArgumentOutOfRangeException(nameof(port));
            ConnectTo(new ServerUrl(host.Trim(), port));
        }

        /// <summary>
        /// Starts to connect to a tcp://, tls://, ws://, wss:// or https:// URL. "host:port" means tcp. Messages may be sent at once.
        /// Certificates and host names are always verified.
        /// </summary>
        /// <exception cref="ArgumentException">The URL is malformed or has another scheme, or it is tcp or tls and has no port.</exception>
        /// <exception cref="InvalidOperationException">The client is connected or connecting already.</exception>
        /// <exception cref="NotSupportedException">
        /// The URL is https, and the library netmsg_native is absent or the protocol is raw. Or it is not ws or wss, and this is a WebGL build.
        /// </exception>
        public void Connect(string url) => ConnectTo(ServerUrl.Parse(url, plugged));

        /// <summary>
        /// As Connect with one URL, for several of one server. It starts the next every 300 ms, and keeps the first that
        /// opens. Those that cannot work on this platform are skipped. It does the same to resume and to reconnect.
        /// </summary>
        public void Connect(params string[] urls)
        {
            if (urls == null || urls.Length == 0) throw new ArgumentException("there is no URL", nameof(urls));
            ConnectTo(Array.ConvertAll(urls, url => ServerUrl.Parse(url, plugged)));
        }

        /// <summary>Makes later calls of Connect use the game's own transport for the URLs of a scheme, which may be one of netmsg's.</summary>
        /// <param name="scheme">The part of a URL before "://", such as "steam".</param>
        /// <param name="create">
        /// Gets the whole URL, and returns a transport that connects when it is first polled. It may run on a background
        /// thread. To have the URL skipped, it throws NotSupportedException.
        /// </param>
        public void AddTransport(string scheme, Func<string, INetTransport> create)
        {
            if (!Uri.CheckSchemeName(scheme)) throw new ArgumentException("a scheme is a name such as \"steam\", without \"://\"", nameof(scheme));
            plugged[scheme.ToLowerInvariant()] = create ?? throw new ArgumentNullException(nameof(create));
        }

        /// <summary>
        /// Ends the connection, or stops reconnecting, and returns at once. Connect may follow straight away.
        /// What was sent is still delivered in the background, within <see cref="CloseTimeout"/>. A managed connection
        /// takes up to a minute if it has to resume for that.
        /// </summary>
        public void Disconnect()
        {
            if (State != ClientState.Disconnected) End(DisconnectReason.Requested, null);
        }

        /// <summary>
        /// Disconnects, and blocks until what was sent has been delivered or <see cref="CloseTimeout"/> has passed.
        /// Call it in a game that is quitting. It also waits for an earlier Disconnect or Dispose.
        /// </summary>
        /// <returns>True if everything was sent and the server then closed its side. On WebGL, which cannot block, false.</returns>
        public bool DisconnectAndWait()
        {
            Disconnect();
            foreach (OrderlyClose close in closing) close.Wait();
            return requestedClose != null && requestedClose.Succeeded;
        }

        /// <summary>Does the same as Disconnect, but raises no event.</summary>
        public void Dispose()
        {
            if (State == ClientState.Disconnected) return;
            State = ClientState.Disconnected;
            CloseConnection(DisconnectReason.Requested);
            calls.FailAll(DisconnectReason.Requested, null);
        }

        private void ConnectTo(params ServerUrl[] urls)
        {
            if (State == ClientState.Connecting || State == ClientState.Connected)
                throw new InvalidOperationException("the client is " + State + ": call Disconnect first");
            Connection opened = NewConnection(urls);
            // This cancels an attempt to reconnect, if there is one.
            CloseConnection(DisconnectReason.Requested);
            connection = opened;
            server = urls;
            attempt = 0;
            lastPoll = platform.Now;
            State = ClientState.Connecting;
        }

        private Connection NewConnection(ServerUrl[] urls)
        {
            var options = new TransportOptions { ConnectTimeout = ConnectTimeout, SocketSendBuffer = SocketSendBuffer, Roots = roots };
            ITransport transport = IsManaged ? new ManagedTransport(platform, urls, options, incoming.SetFraming, outgoing) : (ITransport)new FirstToOpen(platform, urls, options);
            return new Connection(transport, incoming, outgoing, ConnectTimeout);
        }

        private void End(DisconnectReason reason, Exception cause)
        {
            NetReconnect policy = Reconnect;
            TimeSpan now = platform.Now;
            // A connection that the server drops at once does not count as a success, so the waits
            // keep growing.
            bool hasWorked = State == ClientState.Connected && (hasHeard || now - connectedAt >= policy?.MaxDelay);
            int next = attempt = hasWorked ? 1 : attempt + 1;
            CloseCode = reason == DisconnectReason.Requested ? null : connection.CloseCode;
            bool retries = policy != null && policy.Allows(reason, CloseCode, next);
            TimeSpan delay = retries ? policy.DelayBefore(next, platform.NextRandom()) : TimeSpan.Zero;
            nextAttemptAt = now + delay;
            State = retries ? ClientState.Reconnecting : ClientState.Disconnected;
            CloseConnection(reason);

            // The game's code runs from here on, and may call Connect or Disconnect.
            calls.FailAll(reason, cause);
            Disconnected?.Invoke(reason, cause);
            if (retries && State == ClientState.Reconnecting) Reconnecting?.Invoke(next, delay);
        }

        private void CloseConnection(DisconnectReason reason)
        {
            StopStallGuard();
            roundTrips.Reset();
            bool isRequested = reason == DisconnectReason.Requested;
            OrderlyClose close = connection?.Close(isRequested || reason == DisconnectReason.ClosedByServer, CloseTimeout);
            connection = null;
            requestedClose = isRequested ? close : null;
            closing.RemoveAll(earlier => earlier.IsFinished);
            if (close == null) return;
            closing.Add(close);
            close.Start(platform);
        }
    }
}
