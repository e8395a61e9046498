namespace Netmsg.Internal
{
    using System;

    /// <summary>
    /// Closes a connection without losing what was sent. Closing a socket that has unread input resets it, and
    /// discards its unsent data. So this sends the rest of the queue, shuts down the sending side, and reads
    /// until the server closes too. It runs in the background, because the game may never call Poll again.
    /// </summary>
    internal sealed class OrderlyClose
    {
        // The most reads in one step, so that a server that never stops sending cannot hold up Disconnect.
        private const int MaxReadsPerStep = 16;

        private static readonly TimeSpan StepInterval = TimeSpan.FromMilliseconds(2);

        // How long a managed connection may make no progress with its last messages, which may need a resume.
        private static readonly TimeSpan MaxDelivery = TimeSpan.FromSeconds(60);

        private readonly PolledTimeout deliveryTimeout = new PolledTimeout(MaxDelivery);
        private readonly object gate = new object();
        private readonly byte[] discarded = new byte[16 << 10];
        private readonly ITransport transport;
        private readonly ManagedTransport managed;
        private readonly SendQueue queue;
        private readonly PolledTimeout connectTimeout;
        private readonly PolledTimeout closeTimeout;
        private IPlatform platform;
        private bool serverClosed;
        private long progress;
        private volatile bool isFinished;

        public OrderlyClose(ITransport transport, SendQueue queue, PolledTimeout connectTimeout, TimeSpan timeout)
        {
            this.transport = transport;
            managed = transport as ManagedTransport;
            this.queue = queue;
            this.connectTimeout = connectTimeout;
            closeTimeout = new PolledTimeout(timeout);
        }

        public bool IsFinished => isFinished;

        /// <summary>Whether everything was sent and the server closed its side.</summary>
        public bool Succeeded { get; private set; }

        /// <summary>Does what can be done at once, and leaves the rest to a thread that outlives Main.</summary>
        public void Start(IPlatform platform)
        {
            this.platform = platform;
            // WebGL has no threads. There the first step hands everything to the browser, which completes the close.
            if (!Step() || platform.TryRepeat(StepInterval, Step, delaysExit: true)) return;
            managed?.HandOver();
            Finish();
        }

        /// <summary>Blocks until the close has succeeded, failed or timed out.</summary>
        public void Wait()
        {
            while (Step() && !closeTimeout.IsOver) platform.Sleep(StepInterval);
        }

        /// <summary>Returns whether there is more to do.</summary>
        private bool Step()
        {
            lock (gate)
            {
                if (isFinished) return false;
                TimeSpan now = platform.Now;
                connectTimeout.Advance(now);
                closeTimeout.Advance(now);
                deliveryTimeout.Advance(now);
                try
                {
                    bool isDone = SendAndDrain();
                    Succeeded = isDone && (managed == null || managed.WasAnswered);
                    if (managed != null && managed.Progress > progress)
                    {
                        progress = managed.Progress;
                        deliveryTimeout.Reset(MaxDelivery);
                    }
                    bool isDelivering = managed != null && managed.IsDelivering && !deliveryTimeout.IsOver;
                    if (!isDone && (isDelivering || !closeTimeout.IsOver)) return true;
                }
                catch (Exception)
                {
                    // The game has been told that the connection is over. Succeeded stays false.
                }
                Finish();
                return false;
            }
        }

        private bool SendAndDrain()
        {
            bool isOpen = transport.PollConnect(connectTimeout.Elapsed);
            queue.Flush();
            bool isShutDown = queue.Length == 0 && transport.PollShutdown();
            for (int reads = 0; isOpen && !serverClosed && reads < MaxReadsPerStep; reads++)
            {
                int count = transport.Receive(discarded, 0, discarded.Length);
                if (count == 0) break;
                serverClosed = count < 0;
            }
            return isShutDown && serverClosed;
        }

        private void Finish()
        {
            isFinished = true;
            transport.Dispose();
        }
    }
}
