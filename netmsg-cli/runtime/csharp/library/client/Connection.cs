namespace Netmsg.Internal
{
    using System;
    using System.IO;
    using System.Net.Sockets;
    using System.Threading;

    /// <summary>What <see cref="Connection.Receive"/> found.</summary>
    internal enum Received { Frame, Skipped, Nothing, BudgetUsedUp, End }

    /// <summary>
    /// All the state of one connection: its transport and its queues. A reconnect makes a new one, so nothing
    /// carries over. It reads no clock and raises no event. A failure is only recorded here, and is reported
    /// after the frames that came before it, because a server's last message often says why it closed.
    /// </summary>
    internal sealed class Connection
    {
        private const int ChunkSize = 16 << 10, MaxUnreliableBacklog = 64 << 10;

        /// <summary>A state is patched but not delivered, if this many later ones of its message have arrived.</summary>
        private const int MaxWaitingStates = 8;

        private readonly ITransport transport;

        // The transport again, if the protocol is managed.
        private readonly ManagedTransport managed;
        private readonly Framing incomingFraming, outgoing;
        private readonly SendQueue queue;
        private readonly PolledTimeout connectTimeout;

        // Only the game's thread uses the splitter, so a frame stays valid while its handler runs.
        private readonly Splitter splitter;
        private readonly SyncedStates states;
        private readonly ByteQueue readAhead = new ByteQueue();
        private readonly byte[] chunk = new byte[ChunkSize];
        private Exception sendError;

        // The wait for the system to accept more bytes, and how many it had accepted when that began. Null while none wait.
        private readonly PolledTimeout stallTimeout = new PolledTimeout(TimeSpan.MaxValue);
        private long? acceptedBeforeWait;

        public Connection(ITransport transport, MessageSet incoming, Framing outgoing, TimeSpan connectTimeout)
        {
            this.transport = transport;
            managed = transport as ManagedTransport;
            this.outgoing = outgoing;
            this.connectTimeout = new PolledTimeout(connectTimeout);
            splitter = new Splitter(incomingFraming = incoming.SetFraming);
            if (managed != null) states = new SyncedStates(incomingFraming, incoming.Limits);
            queue = new SendQueue(transport, incoming.Limits);
        }

        /// <summary>Whether a background thread uses the connection too. Only then do its methods lock it.</summary>
        public bool IsShared { get; set; }

        /// <summary>Whether connecting has succeeded. It stays true after the end.</summary>
        public bool IsOpen { get; private set; }

        /// <summary>Why the connection has ended, or null while it has not.</summary>
        public DisconnectReason? EndReason { get; private set; }

        public Exception EndCause { get; private set; }

        /// <summary>The code in the WebSocket close message that ended the connection, if one did.</summary>
        public int? CloseCode { get; private set; }

        /// <summary>Whether it ended while connecting, and so has no frames to deliver.</summary>
        public bool HasEndedUnopened
        {
            get { using (Lock()) return EndReason != null && !IsOpen; }
        }

        public TimeSpan ReceiveLag => transport.ReceiveLag;

        public TimeSpan? RoundTrip
        {
            get { using (Lock()) return managed?.RoundTrip; }
        }

        public string Url
        {
            get { using (Lock()) return Link?.Url?.Text; }
        }

        public bool IsResuming
        {
            get { using (Lock()) return managed != null && managed.IsResuming; }
        }

        public int QueuedBytes
        {
            get { using (Lock()) return queue.Length + transport.UnsentBytes; }
        }

        private FirstToOpen Link => managed == null ? transport as FirstToOpen : managed.Link;

        /// <summary>Continues connecting, and returns <see cref="IsOpen"/>.</summary>
        public bool PollConnect(TimeSpan now)
        {
            using (Lock())
            {
                if (IsOpen || EndReason != null) return IsOpen;
                connectTimeout.Advance(now);
                try
                {
                    IsOpen = transport.PollConnect(connectTimeout.Elapsed);
                    if (!IsOpen && connectTimeout.IsOver) End(DisconnectReason.ConnectFailed, Link?.Timeout() ?? new SocketException((int)SocketError.TimedOut));
                }
                catch (Exception error)
                {
                    CloseCode = managed?.CloseCode;
                    End((error as ConnectionEndedException)?.Reason ?? DisconnectReason.ConnectFailed, error);
                }
                return IsOpen;
            }
        }

        /// <summary>Queues a message. Returns false if the connection has ended, or if the queue is now over its limit, which ends it.</summary>
        public bool Send(BaseMsg message, int maxQueuedBytes)
        {
            using (Lock())
            {
                if (EndReason != null || sendError != null) return false;
                queue.Add(message, outgoing);
                if (queue.Length + transport.UnsentBytes <= maxQueuedBytes) return true;
                Flush();
                if (QueuedBytes <= maxQueuedBytes) return true;
                // The messages that have arrived already are still delivered.
                ReadAhead(Math.Max(maxQueuedBytes, Framing.DefaultMaxBody));
                End(DisconnectReason.SendQueueFull, null);
                return false;
            }
        }

        /// <summary>Returns false if it drops the message, which would have to wait for a link, or behind a backlog.</summary>
        public bool SendUnreliable(BaseMsg message, int maxQueuedBytes)
        {
            using (Lock())
            {
                if (EndReason != null || sendError != null || managed != null && managed.IsAway) return false;
                return queue.AddUnreliable(message, outgoing, QueuedBytes <= Math.Min(MaxUnreliableBacklog, maxQueuedBytes / 8));
            }
        }

        /// <summary>Queues an encoded frame, unless other frames are waiting to be sent.</summary>
        public void SendIfIdle(byte[] frame)
        {
            using (Lock())
            {
                if (EndReason == null && QueuedBytes == 0) queue.Add(frame);
            }
        }

        public void Flush()
        {
            using (Lock())
            {
                if (!IsOpen || EndReason != null || sendError != null) return;
                try
                {
                    queue.Flush();
                    managed?.Pump();
                }
                catch (Exception error)
                {
                    sendError = error;
                }
            }
        }

        /// <summary>Ends the connection if bytes have waited for this long, and none has left. Call it after <see cref="Flush"/>.</summary>
        public void CheckSendProgress(TimeSpan now, TimeSpan timeout, int maxBufferedBytes)
        {
            using (Lock())
            {
                if (!IsOpen || EndReason != null) return;
                int unsent = transport.UnsentBytes;
                long accepted = queue.TotalSent - unsent;
                if (accepted != acceptedBeforeWait) stallTimeout.Reset(timeout);
                stallTimeout.Advance(now);
                acceptedBeforeWait = queue.Length + unsent > 0 ? accepted : (long?)null;
                if (acceptedBeforeWait == null || !stallTimeout.IsOver) return;
                // The messages that have arrived already are still delivered.
                ReadAhead(maxBufferedBytes);
                End(DisconnectReason.TimedOut, null);
            }
        }

        /// <summary>Returns the next frame, which is valid until the next call. The bytes that it reads are subtracted from the budget.</summary>
        public Received Receive(ref int byteBudget, out Frame frame)
        {
            try
            {
                while (!splitter.TryNext(out frame))
                {
                    if (byteBudget == 0) return Received.BudgetUsedUp;
                    using (Lock())
                    {
                        if (Fill(ref byteBudget)) continue;
                        if (EndReason == DisconnectReason.ClosedByServer) splitter.Finish();
                        return EndReason == null ? Received.Nothing : Received.End;
                    }
                }
                if (states == null || !incomingFraming.IsControl(frame)) return Received.Frame;

                // A few bytes can stand for a whole state, so it is expanded only now, and counts as its whole size.
                long slot = states.SlotOf(frame);
                if (!states.Expand(ref frame) || IsOutdated(slot, ref byteBudget)) return Received.Skipped;
                byteBudget = Math.Max(byteBudget - frame.Length, 0);
                return Received.Frame;
            }
            catch (NetException error)
            {
                using (Lock())
                {
                    EndReason = DisconnectReason.BrokenStream;
                    EndCause = error;
                }
                frame = default(Frame);
                return Received.End;
            }
        }

        /// <summary>Reads into memory while the game takes no frames, so that the server does not drop the client as a slow reader.</summary>
        public void ReadAhead(int maxBytes)
        {
            using (Lock())
            {
                while (IsOpen && readAhead.Length < maxBytes)
                {
                    int count = ReadChunk(Math.Min(ChunkSize, maxBytes - readAhead.Length));
                    if (count == 0) return;
                    readAhead.Add(chunk, count);
                }
            }
        }

        /// <summary>
        /// Releases the connection. For an orderly close, returns the rest of the work: sending what is queued
        /// and waiting for the server. Otherwise, or if there is nothing left to do, closes at once and returns null.
        /// </summary>
        public OrderlyClose Close(bool orderly, TimeSpan timeout)
        {
            using (Lock())
            {
                bool hasFailed = sendError != null || EndCause != null;
                End(DisconnectReason.Requested, null);
                if ((orderly || managed?.Goodbye != null) && !hasFailed && (IsOpen || queue.Length > 0)) return new OrderlyClose(transport, queue, connectTimeout, timeout);
                transport.Dispose();
                return null;
            }
        }

        /// <summary>Gives the splitter more bytes, if there are any. Call it under the lock.</summary>
        private bool Fill(ref int byteBudget)
        {
            int wanted = Math.Min(ChunkSize, byteBudget);
            int count = readAhead.Length > 0 ? readAhead.Take(chunk, 0, wanted) : ReadChunk(wanted);
            splitter.Push(chunk, 0, count);
            byteBudget -= count;
            return count > 0;
        }

        /// <summary>Whether the game is so far behind that it should not get the state of this slot that was taken last.</summary>
        private bool IsOutdated(long slot, ref int byteBudget)
        {
            for (int skipped = 0, later = 0; later < MaxWaitingStates;)
            {
                if (splitter.TryPeek(ref skipped, out Frame frame))
                {
                    if (incomingFraming.IsControl(frame) && states.SlotOf(frame) == slot) later++;
                    continue;
                }
                using (Lock())
                {
                    if (byteBudget == 0 || !Fill(ref byteBudget)) return false;
                }
            }
            return true;
        }

        private int ReadChunk(int maxCount)
        {
            if (EndReason != null) return 0;
            try
            {
                int count = transport.Receive(chunk, 0, maxCount);
                if (count > 0) return count;
                if (count < 0)
                {
                    CloseCode = transport.CloseCode;
                    End(managed?.Goodbye ?? DisconnectReason.ClosedByServer, managed?.GoodbyeCause);
                }
                else if (sendError != null) End(DisconnectReason.SocketFailed, sendError);
            }
            catch (Exception error)
            {
                DisconnectReason reason = error is InvalidDataException ? DisconnectReason.BrokenStream : DisconnectReason.SocketFailed;
                End((error as ConnectionEndedException)?.Reason ?? reason, error);
            }
            return 0;
        }

        // The first reason wins.
        private void End(DisconnectReason reason, Exception cause)
        {
            if (EndReason != null) return;
            EndReason = reason;
            EndCause = cause;
        }

        private OptionalLock Lock() => new OptionalLock(IsShared ? this : null);

        /// <summary>Holds an object's lock until it is disposed. For null it does nothing, and costs next to nothing.</summary>
        private struct OptionalLock : IDisposable
        {
            private readonly object gate;

            public OptionalLock(object gate)
            {
                this.gate = gate;
                if (gate != null) Monitor.Enter(gate);
            }

            public void Dispose()
            {
                if (gate != null) Monitor.Exit(gate);
            }
        }
    }
}
