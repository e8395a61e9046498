namespace Netmsg.Internal
{
    using System;
    using System.Diagnostics;
    using System.Threading;
    using System.Threading.Tasks;

    /// <summary>All that a client needs from the outside world. Tests replace it to simulate time and the network.</summary>
    internal interface IPlatform
    {
        /// <summary>The time since some fixed moment. It never goes back.</summary>
        TimeSpan Now { get; }

        /// <summary>A random number from 0 to 1.</summary>
        double NextRandom();

        /// <summary>A transport that starts to connect when it is first polled.</summary>
        /// <exception cref="PlatformNotSupportedException">The platform lacks this kind of transport.</exception>
        INetTransport CreateTransport(ServerUrl url, TransportOptions options);

        /// <summary>Calls <paramref name="step"/> on another thread until it returns false. Returns false if the platform has no threads.</summary>
        bool TryRepeat(TimeSpan interval, Func<bool> step);

        void Sleep(TimeSpan time);
    }

    /// <summary>The settings of a client that concern its transport.</summary>
    internal struct TransportOptions
    {
        public TimeSpan ConnectTimeout;
        public int SocketSendBuffer;
        public RootCertificates Roots;
    }

    /// <summary>The real clock, threads and network. WebGL has no threads, and only the browser's WebSocket.</summary>
    internal sealed class SystemPlatform : IPlatform
    {
        private readonly Stopwatch clock = Stopwatch.StartNew();

        // Mono seeds Random from the time, which would make clients that start together reconnect together.
        private readonly Random random = new Random(Guid.NewGuid().GetHashCode());

        public TimeSpan Now => clock.Elapsed;

        public double NextRandom() => random.NextDouble();

        public void Sleep(TimeSpan time) => Thread.Sleep(time);

#if UNITY_WEBGL && !UNITY_EDITOR
        public INetTransport CreateTransport(ServerUrl url, TransportOptions options)
        {
            if (url.WebSocket != null) return new BrowserTransport(url.WebSocket);
            throw new PlatformNotSupportedException("a browser cannot open tcp or tls connections: in a WebGL build, call Connect with a ws:// or wss:// URL");
        }

        public bool TryRepeat(TimeSpan interval, Func<bool> step) => false;
#else
        public INetTransport CreateTransport(ServerUrl url, TransportOptions options)
        {
            if (url.WebSocket != null) return new WebSocketTransport(url.WebSocket, options.Roots);
            var connector = new Connector(url.Host, url.Port, options);
            if (url.IsTls) return new TlsTransport(connector, url.Host, options.Roots);
            return new TcpTransport(connector);
        }

        public bool TryRepeat(TimeSpan interval, Func<bool> step)
        {
            Task.Run(async () =>
            {
                do await Task.Delay(interval);
                while (step());
            });
            return true;
        }
#endif
    }
}
