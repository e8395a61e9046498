namespace Netmsg.Internal
{
    using System;
    using System.Diagnostics;
    using System.Threading;

    /// <summary>All that a client needs from the outside world. Tests replace it to simulate time and the network.</summary>
    internal interface IPlatform
    {
        /// <summary>The time since some fixed moment. It never goes back.</summary>
        TimeSpan Now { get; }

        /// <summary>A random number from 0 to 1.</summary>
        double NextRandom();

        /// <summary>A transport that starts to connect when it is first polled.</summary>
        /// <exception cref="NotSupportedException">The platform lacks this kind of transport.</exception>
        ITransport CreateTransport(ServerUrl url, TransportOptions options);

        /// <summary>Calls <paramref name="step"/> on another thread until it returns false. Returns false if the platform has no threads.</summary>
        /// <param name="interval">The pause before each call.</param>
        /// <param name="step">The work.</param>
        /// <param name="delaysExit">Whether a process whose Main has returned waits for the thread.</param>
        bool TryRepeat(TimeSpan interval, Func<bool> step, bool delaysExit);

        void Sleep(TimeSpan time);
    }

    /// <summary>The settings of a client that concern its transport.</summary>
    internal struct TransportOptions
    {
        public TimeSpan ConnectTimeout;
        public int SocketSendBuffer;
        public RootCertificates Roots;

        /// <summary>Null unless the protocol is managed.</summary>
        public StandInFrames StandIn;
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
        public ITransport CreateTransport(ServerUrl url, TransportOptions options)
        {
            if (url.WebSocket != null) return new BrowserTransport(url.WebSocket, options.StandIn);
            throw new PlatformNotSupportedException("a browser cannot open tcp or tls connections, nor load netmsg_native: in a WebGL build, call Connect with a ws:// or wss:// URL");
        }

        public bool TryRepeat(TimeSpan interval, Func<bool> step, bool delaysExit) => false;
#else
        public ITransport CreateTransport(ServerUrl url, TransportOptions options)
        {
            if (url.WebTransport != null)
            {
                if (options.StandIn == null) throw new NotSupportedException("an https:// URL needs a managed protocol");
                return new PluggedTransport(new NativeTransport(url.WebTransport.AbsoluteUri, options.Roots.ToPem()));
            }
            var connector = new Connector(url.Host, url.Port, options);
            if (url.WebSocket != null) return new WebSocketTransport(connector, url, options.Roots);
            if (url.IsTls) return new TlsTransport(connector, url.Host, options.Roots);
            return new TcpTransport(connector);
        }

        public bool TryRepeat(TimeSpan interval, Func<bool> step, bool delaysExit)
        {
            // A thread of its own makes no garbage while it waits, and cannot be held up by a busy thread pool.
            ThreadStart repeat = () =>
            {
                do Thread.Sleep(interval);
                while (step());
            };
            new Thread(repeat) { Name = "netmsg", IsBackground = !delaysExit }.Start();
            return true;
        }
#endif
    }
}
