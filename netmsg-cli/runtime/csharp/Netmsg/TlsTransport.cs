#if !UNITY_WEBGL || UNITY_EDITOR
namespace Netmsg.Internal
{
    using System;
    using System.IO;
    using System.Net.Security;
    using System.Net.Sockets;
    using System.Security.Authentication;
    using System.Threading;
    using System.Threading.Tasks;

    /// <summary>TLS over TCP, through .NET's SslStream.</summary>
    internal sealed class TlsTransport : AsyncTransport
    {
        private readonly Connector connector;
        private readonly string host;
        private readonly CertificateCheck certificateCheck;
        private Socket socket;
        private WatchedStream tcp;
        private SslStream tls;
        private volatile bool isShuttingDown;

        public TlsTransport(Connector connector, string host, RootCertificates roots)
        {
            this.connector = connector;
            this.host = host;
            certificateCheck = new CertificateCheck(host, roots);
        }

        public override bool SendsMessages => false;

        public override bool PollConnect(TimeSpan elapsed)
        {
            if (socket == null)
            {
                socket = connector.Poll(elapsed);
                if (socket == null) return false;
                // NetworkStream insists on this. Only asynchronous calls follow.
                socket.Blocking = true;
                tcp = new WatchedStream(socket);
                tls = new SslStream(tcp, false, certificateCheck.Accepts);
            }
            return base.PollConnect(elapsed);
        }

        public override void Dispose()
        {
            connector.Dispose();
            socket?.Dispose();
            tls?.Dispose();
        }

        protected override async Task OpenAsync()
        {
            try
            {
                await tls.AuthenticateAsClientAsync(host);
            }
            catch (Exception error)
            {
                throw new AuthenticationException(certificateCheck.Refusal ?? "the TLS handshake with " + host + " failed: " + error.GetBaseException().Message, error);
            }
        }

        protected override async Task<int> ReadAsync(byte[] buffer)
        {
            int count = await tls.ReadAsync(buffer, 0, buffer.Length);
            if (count > 0) return count;
            // A server that closes normally says so inside TLS first. SslStream returns 0 either way.
            if (tcp.HasEnded && !isShuttingDown) throw new IOException("the connection ended without TLS's close_notify");
            // After a shutdown, Mono's SslStream returns 0 although the server is still sending. Only TCP shows the real end.
            while (isShuttingDown && !tcp.HasEnded) await tcp.ReadAsync(buffer, 0, buffer.Length, CancellationToken.None);
            return 0;
        }

        protected override Task WriteAsync(byte[] bytes) => tls.WriteAsync(bytes, 0, bytes.Length);

        protected override async Task ShutdownAsync()
        {
            isShuttingDown = true;
            await tls.ShutdownAsync();
            socket.Shutdown(SocketShutdown.Send);
        }

        /// <summary>The TCP stream under TLS. It remembers whether a read has met its end.</summary>
        private sealed class WatchedStream : NetworkStream
        {
            public WatchedStream(Socket socket) : base(socket, false) { }

            public bool HasEnded { get; private set; }

            // Mono's SslStream calls this overload, and that of .NET the next.
            public override async Task<int> ReadAsync(byte[] buffer, int offset, int count, CancellationToken cancel)
            {
                return Note(count, await base.ReadAsync(buffer, offset, count, cancel));
            }

            public override async ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancel)
            {
                return Note(buffer.Length, await base.ReadAsync(buffer, cancel));
            }

            private int Note(int wanted, int received)
            {
                HasEnded |= wanted > 0 && received == 0;
                return received;
            }
        }
    }
}
#endif
