#if !UNITY_WEBGL || UNITY_EDITOR
namespace Netmsg.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Diagnostics;
    using System.Net.Sockets;
    using System.Threading;
    using System.Threading.Tasks;

    /// <summary>
    /// Turns one of .NET's asynchronous streams into a transport that can be polled. One task connects, one
    /// reads and one writes, all on the thread pool. The game's thread only copies bytes to and from their queues.
    /// </summary>
    internal abstract class AsyncTransport : ITransport
    {
        private const int ChunkSize = 16 << 10;

        // A larger message is written in pieces, so that a slow link shows progress before the stall timeout.
        private const int MaxWriteBytes = 128 << 10;

        // The most bytes that are read ahead of the game. Beyond it, data waits in the socket and slows the server down.
        private const int MaxInboxBytes = 256 << 10;

        private static readonly TimeSpan ConnectInterval = TimeSpan.FromMilliseconds(2);

        private readonly byte[] chunk = new byte[ChunkSize];
        private readonly CancellationTokenSource disposal = new CancellationTokenSource();
        private readonly Connector connector;
        private Task opening;

        // The lock guards every field below it.
        private readonly object gate = new object();
        private readonly ByteQueue inbox = new ByteQueue();
        private readonly Queue<ArraySegment<byte>> outbox = new Queue<ArraySegment<byte>>();
        private int unsentBytes;
        private bool isOpen, isReading, isWriting;
        private bool serverClosed, wantsShutdown, isShutDown;
        private Exception readError, writeError;

        protected AsyncTransport(Connector connector)
        {
            this.connector = connector;
        }

        public abstract bool SendsMessages { get; }

        public abstract int? CloseCode { get; }

        public TimeSpan ReceiveLag => TimeSpan.FromMilliseconds(200);

        public int UnsentBytes
        {
            get { lock (gate) return unsentBytes; }
        }

        public bool PollConnect(TimeSpan elapsed)
        {
            // Task.Run also keeps the work off Unity's main thread, to which an await would otherwise return.
            opening = opening ?? Task.Run(ConnectAsync);
            if (!opening.IsCompleted) return false;
            opening.GetAwaiter().GetResult();
            return true;
        }

        public int Send(byte[] bytes, int offset, int count)
        {
            var copy = new byte[SendsMessages ? count : Math.Min(count, ChunkSize)];
            Buffer.BlockCopy(bytes, offset, copy, 0, copy.Length);
            lock (gate)
            {
                for (int at = 0; at < copy.Length; at += MaxWriteBytes)
                    outbox.Enqueue(new ArraySegment<byte>(copy, at, Math.Min(MaxWriteBytes, copy.Length - at)));
                unsentBytes += copy.Length;
                StartTasks();
            }
            return copy.Length;
        }

        // A failed write is not reported here: the reader meets the same failure, after the server's last messages.
        public int Receive(byte[] bytes, int offset, int count)
        {
            lock (gate)
            {
                int taken = inbox.Take(bytes, offset, count);
                StartTasks();
                if (taken > 0) return taken;
                if (readError != null) throw readError;
                return serverClosed ? -1 : 0;
            }
        }

        public bool PollShutdown()
        {
            lock (gate)
            {
                if (writeError != null) throw writeError;
                wantsShutdown = true;
                StartTasks();
                return isShutDown;
            }
        }

        /// <summary>Closes the stream at once, which ends the tasks.</summary>
        public void Dispose() => disposal.Cancel();

        /// <summary>Disposes of a resource together with the transport, or at once if that has happened already.</summary>
        protected void Own(IDisposable resource) => disposal.Token.Register(resource.Dispose);

        /// <summary>Makes the handshakes on a socket that has just connected.</summary>
        protected abstract Task OpenAsync(Socket socket);

        /// <summary>Returns the number of bytes read, or 0 once the server has closed the stream normally.</summary>
        protected abstract Task<int> ReadAsync(byte[] buffer);

        /// <summary>Writes a piece of an array that holds all the bytes of one <see cref="Send"/>.</summary>
        protected abstract Task WriteAsync(ArraySegment<byte> piece);

        protected abstract Task ShutdownAsync();

        private bool CanRead => inbox.Length < MaxInboxBytes && !serverClosed && readError == null;

        private bool CanWrite => (outbox.Count > 0 || wantsShutdown && !isShutDown) && writeError == null;

        // None of this waits for the game, so a scene load cannot make the client miss the server's handshake timeout or its pings.
        private async Task ConnectAsync()
        {
            Socket socket;
            using (connector)
            {
                var clock = Stopwatch.StartNew();
                while ((socket = connector.Poll(clock.Elapsed)) == null) await Task.Delay(ConnectInterval, disposal.Token);
            }
            Own(socket);
            // NetworkStream insists on this. Only asynchronous calls follow.
            socket.Blocking = true;
            await OpenAsync(socket);
            lock (gate)
            {
                isOpen = true;
                StartTasks();
            }
        }

        // Each task ends when it has nothing to do, and is started again here. The caller holds the lock.
        private void StartTasks()
        {
            if (isOpen && !isReading && CanRead)
            {
                isReading = true;
                Task.Run(ReadWhileThereIsRoom);
            }
            if (isOpen && !isWriting && CanWrite)
            {
                isWriting = true;
                Task.Run(WriteWhatIsQueued);
            }
        }

        private async Task ReadWhileThereIsRoom()
        {
            try
            {
                while (true)
                {
                    int count = await ReadAsync(chunk);
                    lock (gate)
                    {
                        inbox.Add(chunk, count);
                        serverClosed = count == 0;
                        isReading = CanRead;
                        if (!isReading) return;
                    }
                }
            }
            catch (Exception error)
            {
                lock (gate) readError = error;
            }
        }

        private async Task WriteWhatIsQueued()
        {
            try
            {
                while (true)
                {
                    ArraySegment<byte> next;
                    lock (gate) next = outbox.Count > 0 ? outbox.Dequeue() : default(ArraySegment<byte>);
                    await (next.Array == null ? ShutdownAsync() : WriteAsync(next));
                    lock (gate)
                    {
                        if (next.Array == null) isShutDown = true;
                        else unsentBytes -= next.Count;
                        isWriting = CanWrite;
                        if (!isWriting) return;
                    }
                }
            }
            catch (Exception error)
            {
                lock (gate) writeError = error;
            }
        }
    }
}
#endif
