#if !UNITY_WEBGL || UNITY_EDITOR
namespace Netmsg.Internal
{
    using System;
    using System.IO;
    using System.Net.WebSockets;
    using System.Security.Authentication;
    using System.Threading;
    using System.Threading.Tasks;

    /// <summary>ws and wss through .NET's ClientWebSocket. The binary messages that it receives are read as one stream.</summary>
    internal sealed class WebSocketTransport : AsyncTransport
    {
        private readonly ClientWebSocket socket = new ClientWebSocket();
        private readonly CancellationTokenSource cancelOpening = new CancellationTokenSource();
        private readonly Uri url;
        private readonly CertificateCheck certificateCheck;
        private readonly bool hasPrivateRoots;

        public WebSocketTransport(Uri url, RootCertificates roots)
        {
            this.url = url;
            certificateCheck = new CertificateCheck(url.IdnHost, roots);
            hasPrivateRoots = !roots.IsEmpty;
            // The game's own heartbeat keeps the connection alive.
            socket.Options.KeepAliveInterval = TimeSpan.Zero;
            socket.Options.RemoteCertificateValidationCallback = certificateCheck.Accepts;
        }

        public override bool SendsMessages => true;

        public override void Dispose()
        {
            cancelOpening.Cancel();
            socket.Dispose();
        }

        protected override async Task OpenAsync()
        {
            try
            {
                await socket.ConnectAsync(url, cancelOpening.Token);
            }
            catch (WebSocketException error)
            {
                throw Explain(error);
            }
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

        protected override Task WriteAsync(byte[] bytes)
        {
            return socket.SendAsync(new ArraySegment<byte>(bytes), WebSocketMessageType.Binary, true, CancellationToken.None);
        }

        protected override Task ShutdownAsync() => socket.CloseOutputAsync(WebSocketCloseStatus.NormalClosure, "", CancellationToken.None);

        // The message of a WebSocketException is only "Unable to connect": the cause lies in its inner exceptions.
        private Exception Explain(WebSocketException error)
        {
            if (certificateCheck.Refusal != null) return new AuthenticationException(certificateCheck.Refusal, error);
            Exception cause = error.GetBaseException();
            if (!(error.InnerException is AuthenticationException)) return cause;
            // Mono's ClientWebSocket never calls the certificate check, and does not say which rule the certificate broke.
            string hint = hasPrivateRoots ? " On Mono, AddRootCertificate applies to tls:// only, not to wss://." : "";
            return new AuthenticationException(
                "the TLS handshake with " + url.Host + " failed: its certificate is not trusted or is for another name, or the port does not speak TLS 1.2." + hint + " (" + cause.Message + ")", error);
        }
    }
}
#endif
