namespace Netmsg
{
    using System;
    using System.Net.Sockets;

    /// <summary>Frames that the socket has not taken yet.</summary>
    internal sealed class SendQueue
    {
        // A buffer larger than this is given back once it is empty.
        private const int MaxIdleCapacity = 128 << 10;

        // A socket that is writable has at least this much room, on every system.
        private const int SureToFit = 1024;

        private readonly ArraySegment<byte>[] segment = new ArraySegment<byte>[1];
        private readonly NetLimits limits;
        private NetWriter writer;
        private int sent;

        public SendQueue(NetLimits limits)
        {
            this.limits = limits;
            writer = new NetWriter(limits);
        }

        public int Length => writer.Length - sent;

        public void Add(BaseMsg message, Framing framing) => writer.Write(message, framing);

        /// <summary>Sends what the socket takes without blocking.</summary>
        public SocketError Flush(Socket socket)
        {
            var error = SocketError.Success;
            while (Length > 0 && error == SocketError.Success)
            {
                int count = SendOnce(socket, out error);
                if (count <= 0) break;
                sent += count;
            }
            // No more bytes move than were sent, which keeps the cost linear.
            if (sent > 0 && sent >= Length)
            {
                writer.RemoveFirst(sent);
                sent = 0;
                if (Length == 0 && writer.Buffer.Length > MaxIdleCapacity) writer = new NetWriter(limits);
            }
            return error == SocketError.WouldBlock ? SocketError.Success : error;
        }

        // Mono's Send of an array spins until all is sent, even on a socket that must not block.
        // Its Send of segments tries once, but allocates a little, so small sends avoid it.
        private int SendOnce(Socket socket, out SocketError error)
        {
            if (Length <= SureToFit && socket.Poll(0, SelectMode.SelectWrite))
                return socket.Send(writer.Buffer, sent, Length, SocketFlags.None, out error);
            segment[0] = new ArraySegment<byte>(writer.Buffer, sent, Length);
            int count = socket.Send(segment, SocketFlags.None, out error);
            segment[0] = default(ArraySegment<byte>);
            return count;
        }
    }
}
