namespace Netmsg.Internal
{
    using System;
    using System.IO;

    /// <summary>
    /// A managed connection, which its client uses as one stream that carries only the game's frames. Beneath, it
    /// greets, answers pings, and replaces each link that fails. This part sends and closes.
    /// </summary>
    internal sealed partial class ManagedTransport : ITransport
    {
        // The most bytes that may wait for their acknowledgement. A pong never waits behind more.
        private const int MaxInFlight = 1 << 20;

        // How soon a ping asks for the acknowledgement of what was sent, and after how many bytes.
        private static readonly TimeSpan AskAfter = TimeSpan.FromSeconds(2);
        private const int AskEvery = 64 << 10;

        // The client pings when it has written nothing for this long, as when the server's pings are held up.
        private static readonly TimeSpan Quiet = TimeSpan.FromSeconds(3);

        private readonly IPlatform platform;
        private readonly TransportOptions options;
        private readonly Framing incoming, outgoing;
        private readonly Ledger ledger;
        private readonly ControlWriter control;

        // The position that the last ping asked the server to acknowledge.
        private long asked;
        private TimeSpan pingedAt, wroteAt;
        private bool isPingDue, isClosing, hasSaidGoodbye;

        // The server's latest ping, until it is answered.
        private bool isPongDue;
        private long pongPosition, pongStamp;

        public ManagedTransport(IPlatform platform, ServerUrl[] urls, TransportOptions options, Framing incoming, Framing outgoing)
        {
            options.StandIn = new StandInFrames(incoming, outgoing);
            this.platform = platform;
            this.urls = urls;
            this.options = options;
            this.incoming = incoming;
            this.outgoing = outgoing;
            ledger = new Ledger(outgoing);
            control = new ControlWriter(outgoing);
            Datagrams = new Datagrams(incoming, outgoing, Array.Exists(urls, url => url.WebTransport != null || url.OpenPlugged != null));
            Dial();
        }

        public bool SendsMessages => false;

        public TimeSpan ReceiveLag { get; private set; }

        public Datagrams Datagrams { get; }

        public int UnsentBytes => (int)(ledger.End - ledger.Sent) + (link == null ? 0 : link.UnsentBytes);

        /// <summary>Whether messages have yet to be acknowledged, and still can be.</summary>
        public bool IsDelivering => ledger.Acknowledged < ledger.End && Goodbye == null;

        /// <summary>A number that grows whenever more has been acknowledged, or has left for the server.</summary>
        public long Progress => ledger.Acknowledged + ledger.End - UnsentBytes;

        /// <summary>Takes whole frames, and keeps them until the server has acknowledged them.</summary>
        public int Send(byte[] bytes, int offset, int count)
        {
            ledger.Add(bytes, offset, count);
            Pump();
            return count;
        }

        public bool PollShutdown()
        {
            isClosing = true;
            Pump();
            if (Goodbye == null) return false;
            if (!CanWrite) return true;
            try
            {
                return hasSaidGoodbye && control.Length == 0 && link.PollShutdown();
            }
            catch (Exception)
            {
                // The server has said goodbye, so it needs nothing more.
                return true;
            }
        }

        /// <summary>Gives the browser all that is left and the goodbye, because on WebGL no thread can wait for the server.</summary>
        public void HandOver()
        {
            if (link == null || stage != Stage.Open && token != null) return;
            if (stage == Stage.Dialling) Greet();
            stage = Stage.Open;
            isClosing = true;
            Pump(long.MaxValue);
            link.PollShutdown();
        }

        public void Dispose()
        {
            // The goodbye frees the player's place on the server, if it gets through.
            isClosing = true;
            Pump(0);
            DropLink();
        }

        /// <summary>Refuses a frame that would put the two ends' counts apart, as a hand-written message can.</summary>
        /// <exception cref="NetException">The bytes are not one frame, or it has the reserved id.</exception>
        public void CheckFrame(byte[] bytes, int offset, int count)
        {
            Frame frame;
            if (!outgoing.TryReadFrame(bytes, offset, count, out frame) || frame.Length != count - outgoing.HeaderLength)
                throw new NetException(NetError.InvalidLength, "the length in the message's header does not match its " + count + " bytes");
            if (frame.Id == outgoing.ControlId && frame.Group == 0)
                throw new NetException(NetError.IdOutOfRange, "id " + frame.Id + " is reserved for the control frames of managed connections");
        }

        /// <summary>Writes the frames that the acknowledgements allow, and any control frame that is due.</summary>
        public void Pump() => Pump(MaxInFlight);

        private void Pump(long maxInFlight)
        {
            if (!CanWrite) return;
            try
            {
                TimeSpan now = platform.Now;
                while (true)
                {
                    if (ledger.IsInsideBatch && !ledger.SendBatch(link)) return;
                    bool hasFrames = ledger.Sent < ledger.End && Goodbye == null && maxInFlight > 0;
                    bool canSend = hasFrames && stage == Stage.Open && ledger.Sent - ledger.Acknowledged < maxInFlight;
                    if (stage == Stage.Open && control.Length == 0) QueueControlFrames(now, hasFrames, canSend);
                    if (canSend || control.Length > 0) wroteAt = now;
                    if (!control.SendTo(link) || !canSend || !ledger.SendBatch(link)) return;
                }
            }
            catch (Exception error)
            {
                // The link is still read to its end, which may bring a goodbye.
                writeError = error;
            }
        }

        private void QueueControlFrames(TimeSpan now, bool hasFrames, bool canSend)
        {
            if (isPongDue) control.Pong(pongPosition, pongStamp);
            isPongDue = false;
            long unasked = ledger.Sent - asked;
            bool isWaiting = !canSend && (hasFrames || isClosing);
            isPingDue |= unasked >= AskEvery || unasked > 0 && (isWaiting || now - pingedAt >= AskAfter);
            if (Goodbye == null && (isPingDue || now - wroteAt >= Quiet && !canSend && control.Length == 0))
            {
                control.Ping(asked = ledger.Sent);
                pingedAt = now;
            }
            isPingDue = false;
            if (hasFrames || hasSaidGoodbye || !isClosing && Goodbye == null) return;
            control.Goodbye();
            hasSaidGoodbye = true;
        }
    }

    /// <summary>A managed connection has ended for a reason of its own.</summary>
    internal sealed class ConnectionEndedException : IOException
    {
        public ConnectionEndedException(DisconnectReason reason, string message, Exception cause = null) : base(message, cause)
        {
            Reason = reason;
        }

        public DisconnectReason Reason { get; }
    }
}
