namespace Netmsg
{
    using System;
    using System.Diagnostics;
    using System.Net;
    using System.Net.Sockets;

    /// <summary>
    /// A TCP client that never blocks and starts no thread. Call <see cref="Poll"/> from Update:
    /// handlers run inside it.
    /// </summary>
    public sealed class NetClient : IDisposable
    {
        private const int ChunkSize = 16 << 10;

        private readonly Stopwatch clock = Stopwatch.StartNew();
        private readonly byte[] chunk = new byte[ChunkSize];
        private readonly MessageSet incoming;
        private readonly Framing outgoing;
        private Connector connector;
        private Socket socket;
        private Splitter splitter;
        private SendQueue queue;
        private SocketError sendError;
        private bool overflowed;
        private bool polling;
        private TimeSpan lastHeard;
        private TimeSpan lastHeartbeat;

        /// <summary>A client that raises the events of one set, and sends with the framing of another.</summary>
        public NetClient(MessageSet incoming, Framing outgoing)
        {
            if (incoming == null) throw new ArgumentNullException(nameof(incoming));
            if (outgoing == null) throw new ArgumentNullException(nameof(outgoing));
            this.incoming = incoming;
            this.outgoing = outgoing;
        }

        /// <summary>The connection has been made.</summary>
        public event Action Connected;

        /// <summary>Once for each Connect, with the exception behind it or null. It may call Connect again.</summary>
        public event Action<DisconnectReason, Exception> Disconnected;

        /// <summary>One frame could not be read, and was skipped. With no handler, Poll throws it, unless only its id was unknown.</summary>
        public event Action<NetException> FrameSkipped;

        /// <summary>Where the client stands.</summary>
        public ClientState State => socket != null ? ClientState.Connected : connector != null ? ClientState.Connecting : ClientState.Disconnected;

        /// <summary>The bytes that wait to be sent.</summary>
        public int QueuedBytes => queue == null ? 0 : queue.Length;

        /// <summary>The game's own heartbeat message, or null to send none.</summary>
        public BaseMsg Heartbeat { get; set; }

        /// <summary>2 s, as in hand-written clients.</summary>
        public TimeSpan HeartbeatInterval { get; set; } = TimeSpan.FromSeconds(2);

        /// <summary>How long the server may send no whole frame. Null, since many send no heartbeat.</summary>
        public TimeSpan? IdleTimeout { get; set; }

        /// <summary>10 s, for the lookup and all of the host's addresses.</summary>
        public TimeSpan ConnectTimeout { get; set; } = TimeSpan.FromSeconds(10);

        /// <summary>4 MiB: a few of the largest frames.</summary>
        public int MaxQueuedBytes { get; set; } = 4 << 20;

        /// <summary>256. The rest wait, so that a burst does not stall the game.</summary>
        public int MaxFramesPerPoll { get; set; } = 256;

        /// <summary>256 KiB. The rest wait in the socket, which slows the server down.</summary>
        public int MaxBytesPerPoll { get; set; } = 256 << 10;

        /// <summary>Begins to connect to a host name or an IPv4 or IPv6 address. Messages may be sent at once.</summary>
        /// <exception cref="InvalidOperationException">It is connected or connecting already.</exception>
        public void Connect(string host, int port)
        {
            if (string.IsNullOrWhiteSpace(host)) throw new ArgumentException("there is no host", nameof(host));
            if (port <= 0 || port > IPEndPoint.MaxPort) throw new ArgumentOutOfRangeException(nameof(port));
            if (State != ClientState.Disconnected) throw new InvalidOperationException("the client is " + State + ": call Disconnect first");
            TimeSpan now = clock.Elapsed;
            connector = new Connector(host.Trim(), port, ConnectTimeout < TimeSpan.MaxValue - now ? now + ConnectTimeout : TimeSpan.MaxValue);
            splitter = new Splitter(incoming.SetFraming);
            queue = new SendQueue(incoming.Limits);
            sendError = SocketError.Success;
            overflowed = false;
        }

        /// <summary>
        /// Queues a message, generated or hand-written, for the next Poll or Flush. Gives false if
        /// there is no connection, or if the queue is full, which ends it.
        /// </summary>
        /// <exception cref="NetException">The message cannot be sent. The connection is unharmed.</exception>
        public bool Send(BaseMsg message)
        {
            if (queue == null || overflowed || sendError != SocketError.Success) return false;
            queue.Add(message, outgoing);
            if (queue.Length > MaxQueuedBytes) Flush();
            overflowed = queue.Length > MaxQueuedBytes;
            return !overflowed;
        }

        /// <summary>Sends what is queued now, as far as the socket takes it.</summary>
        public void Flush()
        {
            // An error waits until all is read: a server's last message often says why it closed.
            if (socket != null && sendError == SocketError.Success) sendError = queue.Flush(socket);
        }

        /// <summary>Connects, receives within the budget, and sends. A handler's exception passes through, and loses nothing else.</summary>
        public void Poll()
        {
            if (polling) throw new InvalidOperationException("a handler must not call Poll");
            polling = true;
            try
            {
                if (overflowed && queue != null) End(DisconnectReason.SendQueueFull, null);
                if (connector != null) PollConnector();
                if (socket == null) return;
                Beat();
                Receive();
            }
            finally
            {
                polling = false;
                Flush();
            }
        }

        /// <summary>Sends what the socket takes of the queue, and closes. Wait for QueuedBytes to be 0 to lose nothing.</summary>
        public void Disconnect()
        {
            Flush();
            if (State != ClientState.Disconnected) End(DisconnectReason.Requested, null);
        }

        /// <summary>As Disconnect, but raises no event.</summary>
        public void Dispose()
        {
            Flush();
            Close();
        }

        private void PollConnector()
        {
            try
            {
                socket = connector.Poll(clock.Elapsed);
            }
            catch (SocketException error)
            {
                End(DisconnectReason.ConnectFailed, error);
                return;
            }
            if (socket == null) return;
            connector = null;
            lastHeard = lastHeartbeat = clock.Elapsed;
            Connected?.Invoke();
        }

        private void Beat()
        {
            if (Heartbeat == null || clock.Elapsed - lastHeartbeat < HeartbeatInterval) return;
            lastHeartbeat = clock.Elapsed;
            Send(Heartbeat);
        }

        private void Receive()
        {
            // A handler may close this socket, and open another.
            Socket reading = socket;
            int framesLeft = Math.Max(MaxFramesPerPoll, 1), bytesLeft = Math.Max(MaxBytesPerPoll, 1);
            while (socket == reading && framesLeft > 0)
            {
                Frame frame;
                if (TryNext(out frame))
                {
                    framesLeft--;
                    lastHeard = clock.Elapsed;
                    Deliver(frame);
                }
                else if (socket != reading || bytesLeft == 0 || !ReadChunk(ref bytesLeft)) return;
            }
        }

        private bool TryNext(out Frame frame)
        {
            try
            {
                return splitter.TryNext(out frame);
            }
            catch (NetException error)
            {
                frame = default(Frame);
                End(DisconnectReason.BrokenStream, error);
                return false;
            }
        }

        private void Deliver(Frame frame)
        {
            BaseMsg message;
            try
            {
                message = incoming.Decode(frame);
            }
            // A client that has shipped must outlive the messages that a later server adds.
            catch (NetException error) when (FrameSkipped != null || (error.Kind == NetError.UnknownId && frame.HasId))
            {
                FrameSkipped?.Invoke(error);
                return;
            }
            incoming.Deliver(message, frame);
        }

        private bool ReadChunk(ref int bytesLeft)
        {
            SocketError error;
            int count = socket.Receive(chunk, 0, Math.Min(chunk.Length, bytesLeft), SocketFlags.None, out error);
            if (error == SocketError.Success && count > 0)
            {
                splitter.Push(chunk, 0, count);
                bytesLeft -= count;
                return true;
            }
            if (error == SocketError.Success) EndOfStream();
            else if (error != SocketError.WouldBlock) End(DisconnectReason.SocketFailed, new SocketException((int)error));
            else if (sendError != SocketError.Success) End(DisconnectReason.SocketFailed, new SocketException((int)sendError));
            // Judged only with nothing left to read, so that a pause of the game's own is no timeout.
            else if (clock.Elapsed - lastHeard >= IdleTimeout) End(DisconnectReason.TimedOut, null);
            return false;
        }

        private void EndOfStream()
        {
            try
            {
                splitter.Finish();
            }
            catch (NetException error)
            {
                End(DisconnectReason.BrokenStream, error);
                return;
            }
            End(DisconnectReason.ClosedByServer, null);
        }

        private void End(DisconnectReason reason, Exception cause)
        {
            Close();
            Disconnected?.Invoke(reason, cause);
        }

        private void Close()
        {
            connector?.Dispose();
            socket?.Dispose();
            connector = null;
            socket = null;
            splitter = null;
            queue = null;
        }
    }
}
