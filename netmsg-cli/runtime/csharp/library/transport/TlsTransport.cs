#if !UNITY_WEBGL || UNITY_EDITOR
namespace Netmsg.Internal
{
    using System;
    using System.IO;
    using System.Net.Security;
    using System.Net.Sockets;
    using System.Threading;
    using System.Threading.Tasks;

    /// <summary>TLS over TCP, through .NET's SslStream.</summary>
    internal sealed class TlsTransport : AsyncTransport
    {
        private readonly string host;
        private readonly RootCertificates roots;
        private Socket socket;
        private WatchedStream tcp;
        private SslStream tls;
        private volatile bool isShuttingDown;

        public TlsTransport(Connector connector, string host, RootCertificates roots) : base(connector)
        {
            this.host = host;
            this.roots = roots;
        }

        public override bool SendsMessages => false;

        public override int? CloseCode => null;

        protected override async Task OpenAsync(Socket connected)
        {
            socket = connected;
            tcp = new WatchedStream(socket);
            tls = await TlsHandshake.RunAsync(tcp, host, roots);
            Own(tls);
        }

        protected override async Task<int> ReadAsync(byte[] buffer)
        {
            try
            {
                int count = await tls.ReadAsync(buffer, 0, buffer.Length);
                if (count > 0) return count;
            }
            catch (Exception) when (isShuttingDown && !tcp.HasFailed)
            {
                // Unity's shutdown frees the TLS context that this read uses. The socket is unharmed, and may still be sending.
            }
            // A server that closes normally says so inside TLS first. SslStream returns 0 either way.
            if (tcp.HasEnded && !isShuttingDown) throw new IOException("the connection ended without TLS's close_notify");
            // After a shutdown, Mono's SslStream returns 0 although the server is still sending. Only TCP shows the real end.
            while (isShuttingDown && !tcp.HasEnded) await tcp.ReadAsync(buffer, 0, buffer.Length, CancellationToken.None);
            return 0;
        }

        protected override Task WriteAsync(ArraySegment<byte> piece) => tls.WriteAsync(piece.Array, piece.Offset, piece.Count);

        protected override async Task ShutdownAsync()
        {
            isShuttingDown = true;
            await tls.ShutdownAsync();
            socket.Shutdown(SocketShutdown.Send);
        }

        /// <summary>The TCP stream under TLS. It remembers whether a read has met its end, or has failed.</summary>
        private sealed class WatchedStream : NetworkStream
        {
            public WatchedStream(Socket socket) : base(socket, false) { }

            public bool HasEnded { get; private set; }

            public bool HasFailed { get; private set; }

            // Mono's SslStream calls this overload, and that of .NET the next.
            public override Task<int> ReadAsync(byte[] buffer, int offset, int count, CancellationToken cancel)
            {
                return Watch(count, new ValueTask<int>(base.ReadAsync(buffer, offset, count, cancel))).AsTask();
            }

            public override ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancel) => Watch(buffer.Length, base.ReadAsync(buffer, cancel));

            private async ValueTask<int> Watch(int wanted, ValueTask<int> read)
            {
                try
                {
                    int received = await read;
                    HasEnded |= wanted > 0 && received == 0;
                    return received;
                }
                catch (IOException)
                {
                    HasFailed = true;
                    throw;
                }
            }
        }
    }
}
#endif
