namespace Netmsg
{
    using System;
    using Netmsg.Internal;

    public sealed partial class NetClient
    {
        private RootCertificates roots = new RootCertificates();
        private BaseMsg heartbeat;
        private bool backgroundHeartbeat;

        /// <summary>
        /// The message that is sent every <see cref="HeartbeatInterval"/>. Default: null, which sends none.
        /// If it is a request, its replies give the <see cref="RoundTripTime"/>.
        /// </summary>
        public BaseMsg Heartbeat
        {
            get { return heartbeat; }
            set
            {
                heartbeat = value;
                heartbeatFrame = null;
                RenewStallGuard();
            }
        }

        /// <summary>The time between two heartbeats. Default: 2 s.</summary>
        public TimeSpan HeartbeatInterval { get; set; } = TimeSpan.FromSeconds(2);

        /// <summary>
        /// Whether a background thread sends heartbeats, and buffers what arrives, while Poll is not called, as
        /// during a scene load. Handlers still run only inside Poll. Default: false. It has no effect on WebGL.
        /// A managed connection always has this thread.
        /// </summary>
        public bool BackgroundHeartbeat
        {
            get { return backgroundHeartbeat; }
            set
            {
                backgroundHeartbeat = value;
                RenewStallGuard();
            }
        }

        /// <summary>How long after the last Poll the background thread goes on. Default: 2 minutes. The limit lets a server drop a game that has frozen.</summary>
        public TimeSpan MaxStall { get; set; } = TimeSpan.FromMinutes(2);

        /// <summary>
        /// While this is true, Poll still sends, but delivers nothing: messages, replies and the server's disconnect
        /// wait, in order. Calls and <see cref="IdleTimeout"/> do not time out meanwhile. A handler may set it.
        /// </summary>
        public bool DeliveryPaused { get; set; }

        /// <summary>The most bytes that are read ahead while delivery is paused or the game is stalled. Default: 16 MiB. Further bytes wait in the socket.</summary>
        public int MaxBufferedBytes { get; set; } = 16 << 20;

        /// <summary>How the client reconnects after a failure, a timeout or a server's restart. Null never reconnects, and is the default for a raw protocol.</summary>
        public NetReconnect Reconnect { get; set; }

        /// <summary>How long the server may send no whole frame before the client disconnects. Default: null, for no limit, since many servers send no heartbeat.</summary>
        public TimeSpan? IdleTimeout { get; set; }

        /// <summary>How long bytes may wait to be sent while the server accepts none, before the client disconnects. Default: 60 s, as in Rust.</summary>
        public TimeSpan StallTimeout { get; set; } = TimeSpan.FromSeconds(60);

        /// <summary>The time allowed for the lookup, all of the host's addresses and the handshakes, counted from the first Poll. Default: 10 s.</summary>
        public TimeSpan ConnectTimeout { get; set; } = TimeSpan.FromSeconds(10);

        /// <summary>The time allowed, after Disconnect, for sending what is queued and for the server to close. Default: 5 s.</summary>
        public TimeSpan CloseTimeout { get; set; } = TimeSpan.FromSeconds(5);

        /// <summary>The most bytes that may wait to be sent. More end the connection. Default: 16 MiB, as in Rust.</summary>
        public int MaxQueuedBytes { get; set; } = 16 << 20;

        /// <summary>
        /// The size of the system's send buffer, or 0 for the system's choice. Default: 96 KiB.
        /// <see cref="QueuedBytes"/> cannot see that buffer, and the system may let it grow to megabytes.
        /// </summary>
        /// <remarks>At 64 KiB, uploads over Linux's loopback wait for delayed acknowledgements, and take a hundred times as long.</remarks>
        public int SocketSendBuffer { get; set; } = 96 << 10;

        /// <summary>The most frames that one Poll handles. Default: 256. Further frames wait for the next call, so that a burst does not stall the game.</summary>
        public int MaxFramesPerPoll { get; set; } = 256;

        /// <summary>The most bytes that one Poll reads. Default: 256 KiB. Further bytes wait in the socket, which slows the server down.</summary>
        public int MaxBytesPerPoll { get; set; } = 256 << 10;

        /// <summary>
        /// Trusts a private certificate authority, or a self-signed certificate, besides the system's. The host name is
        /// still verified. It has no effect on WebGL, where the browser decides whom to trust.
        /// </summary>
        /// <param name="pem">The text of a PEM file with one or more certificates.</param>
        /// <exception cref="ArgumentException">The text holds no certificate, or a damaged one.</exception>
        public void AddRootCertificate(string pem) => roots = roots.With(pem);
    }
}
