namespace Netmsg.Internal
{
    using System;
    using System.Net.Sockets;

    /// <summary>A non-blocking TCP socket. It uses no thread and no buffer of its own.</summary>
    internal sealed class TcpTransport : ITransport
    {
        // The bytes that a writable socket has room for, on every system.
        private const int SureToFit = 1024;

        private readonly ArraySegment<byte>[] segment = new ArraySegment<byte>[1];
        private readonly Connector connector;
        private Socket socket;
        private bool wasReset;
        private bool isShutDown;

        public TcpTransport(Connector connector)
        {
            this.connector = connector;
        }

        public bool SendsMessages => false;

        public TimeSpan ReceiveLag => TimeSpan.Zero;

        public int UnsentBytes => 0;

        public int? CloseCode => null;

        public bool PollConnect(TimeSpan elapsed)
        {
            socket = socket ?? connector.Poll(elapsed);
            return socket != null;
        }

        public int Send(byte[] bytes, int offset, int count)
        {
            if (socket == null) return 0;
            SocketError error;
            int sent = SendOnce(bytes, offset, count, out error);
            wasReset |= error == SocketError.ConnectionReset;
            return Succeeded(error) ? sent : 0;
        }

        public int Receive(byte[] bytes, int offset, int count)
        {
            SocketError error;
            int received = socket.Receive(bytes, offset, count, SocketFlags.None, out error);
            if (!Succeeded(error)) return 0;
            if (received > 0) return received;
            // The system reports a reset only once. If a send got it, a read sees what looks like an orderly close.
            if (wasReset) throw new SocketException((int)SocketError.ConnectionReset);
            return -1;
        }

        public bool PollShutdown()
        {
            if (socket == null) return false;
            if (!isShutDown) socket.Shutdown(SocketShutdown.Send);
            isShutDown = true;
            return true;
        }

        public void Dispose()
        {
            connector.Dispose();
            socket?.Dispose();
        }

        /// <summary>Returns false if the call would have blocked, and throws any other error.</summary>
        private static bool Succeeded(SocketError error)
        {
            if (error != SocketError.Success && error != SocketError.WouldBlock) throw new SocketException((int)error);
            return error == SocketError.Success;
        }

        // Mono's Send of an array spins until all is sent, even on a non-blocking socket.
        // Its Send of segments tries only once, but allocates a little, so small sends avoid it.
        private int SendOnce(byte[] bytes, int offset, int count, out SocketError error)
        {
            if (count <= SureToFit && socket.Poll(0, SelectMode.SelectWrite))
                return socket.Send(bytes, offset, count, SocketFlags.None, out error);
            segment[0] = new ArraySegment<byte>(bytes, offset, count);
            int sent = socket.Send(segment, SocketFlags.None, out error);
            segment[0] = default(ArraySegment<byte>);
            return sent;
        }
    }
}
