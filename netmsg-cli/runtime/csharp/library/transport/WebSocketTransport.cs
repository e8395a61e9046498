#if !UNITY_WEBGL || UNITY_EDITOR
namespace Netmsg.Internal
{
    using System;
    using System.IO;
    using System.Net.Sockets;
    using System.Net.WebSockets;
    using System.Threading;
    using System.Threading.Tasks;

    /// <summary>ws and wss through .NET's WebSocket, over the same socket and TLS as tcp and tls. The binary messages that it receives are read as one stream.</summary>
    internal sealed class WebSocketTransport : AsyncTransport
    {
        // The reader answers pings, but cannot see those behind a backlog that the game has not taken.
        // So the client also shows unasked that it is alive, well within the server's patience.
        private static readonly TimeSpan KeepAliveInterval = TimeSpan.FromSeconds(5);

        private readonly ServerUrl url;
        private readonly RootCertificates roots;
        private CloseCodeStream frames;
        private WebSocket socket;

        public WebSocketTransport(Connector connector, ServerUrl url, RootCertificates roots) : base(connector)
        {
            this.url = url;
            this.roots = roots;
        }

        public override bool SendsMessages => true;

        public override int? CloseCode => frames.CloseCode;

        protected override async Task OpenAsync(Socket connected)
        {
            Stream stream = new NetworkStream(connected, false);
            if (url.IsTls) stream = await TlsHandshake.RunAsync(stream, url.Host, roots);
            Own(stream);
            await WebSocketHandshake.RunAsync(stream, url.WebSocket);
            frames = new CloseCodeStream(stream);
            socket = WebSocket.CreateFromStream(frames, false, null, KeepAliveInterval);
            Own(socket);
        }

        protected override async Task<int> ReadAsync(byte[] buffer)
        {
            while (true)
            {
                WebSocketReceiveResult result = await socket.ReceiveAsync(new ArraySegment<byte>(buffer), CancellationToken.None);
                if (result.MessageType == WebSocketMessageType.Close) return 0;
                if (result.MessageType == WebSocketMessageType.Text) throw new InvalidDataException("the server sent a text message, and netmsg reads only binary ones");
                if (result.Count > 0) return result.Count;
            }
        }

        protected override Task WriteAsync(ArraySegment<byte> piece)
        {
            bool endsMessage = piece.Offset + piece.Count == piece.Array.Length;
            return socket.SendAsync(piece, WebSocketMessageType.Binary, endsMessage, CancellationToken.None);
        }

        protected override async Task ShutdownAsync()
        {
            await socket.CloseOutputAsync(WebSocketCloseStatus.NormalClosure, "", CancellationToken.None);
            if (frames.WriteError != null) throw frames.WriteError;
        }
    }
}
#endif
