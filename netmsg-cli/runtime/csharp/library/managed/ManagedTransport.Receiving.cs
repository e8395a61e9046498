namespace Netmsg.Internal
{
    using System;
    using System.IO;

    // Takes the control frames out of what arrives.
    internal sealed partial class ManagedTransport
    {
        // The most reads in one call that bring no whole message, so that no server can hold up Poll.
        private const int MaxReads = 16;

        private readonly byte[] chunk = new byte[16 << 10];
        private Splitter splitter;

        // The part of the current message, with its header, that the client has not taken. The splitter holds it.
        private ArraySegment<byte> message;

        // How many bytes of the server's game frames have arrived.
        private long received;

        // Set once the server has broken a rule. Nothing after that can be trusted.
        private InvalidDataException fault;

        /// <summary>The reason in the server's goodbye, once that has been read.</summary>
        public DisconnectReason? Goodbye { get; private set; }

        /// <summary>The details of that goodbye, if it has any.</summary>
        public Exception GoodbyeCause { get; private set; }

        /// <summary>Whether that goodbye answered the client's, so that the server has everything.</summary>
        public bool WasAnswered { get; private set; }

        public TimeSpan? RoundTrip { get; private set; }

        /// <summary>The code with which a WebSocket closes after such a goodbye.</summary>
        public int? CloseCode
        {
            get
            {
                if (Goodbye == null || lastUrl?.WebSocket == null) return null;
                return Goodbye == DisconnectReason.Kicked ? 1000 : Goodbye == DisconnectReason.Shutdown ? 1001 : 1008;
            }
        }

        public int Receive(byte[] bytes, int offset, int count)
        {
            if (message.Count == 0) ReadUntilMessage();
            int taken = 0;
            while (taken < count && (message.Count > 0 || taken > 0 && TakeQuietly()))
            {
                int part = Math.Min(count - taken, message.Count);
                Buffer.BlockCopy(message.Array, message.Offset, bytes, offset + taken, part);
                message = new ArraySegment<byte>(message.Array, message.Offset + part, message.Count - part);
                taken += part;
            }
            if (taken > 0 || Goodbye == null) return taken;
            return isClosing && !HasLinkEnded() ? 0 : -1;
        }

        /// <summary>Reads and writes until there is a message, a goodbye, or nothing more to read.</summary>
        private void ReadUntilMessage()
        {
            for (int reads = 0; !TakeMessage() && Goodbye == null && reads < MaxReads; reads++)
            {
                int count = ReadLink();
                if (count > 0) splitter.Push(chunk, 0, count);
                else if (Datagrams.Receive()) silence.Restart(platform.Now);
                else break;
            }
            Pump();
        }

        /// <summary>As TakeMessage, after other messages were taken. A fault is thrown by the next call, so those still arrive.</summary>
        private bool TakeQuietly()
        {
            try
            {
                return TakeMessage();
            }
            catch (InvalidDataException)
            {
                return false;
            }
        }

        private bool TakeMessage()
        {
            if (fault != null) throw fault;
            try
            {
                Frame frame;
                if (message.Count == 0 && Datagrams.TryNext(out frame)) message = WithHeader(frame);
                while (message.Count == 0 && Goodbye == null && link != null && stage != Stage.Dialling && splitter.TryNext(out frame))
                {
                    bool isCounted = !incoming.IsControl(frame) || SyncedStates.IsSyncFrame(frame) || ControlReader.KindOf(frame) == ControlKind.Unreliable;
                    if (!isCounted) ReadControl(new ControlReader(frame));
                    // The server may have taken a late greeting for a client that does not greet.
                    else if (stage != Stage.Open) LoseLink(new InvalidDataException(NoWelcome), platform.Now);
                    else
                    {
                        received += incoming.HeaderLength + frame.Length;
                        if (Datagrams.AdmitFromStream(frame)) message = WithHeader(frame);
                    }
                }
                return message.Count > 0;
            }
            catch (NetException badHeader)
            {
                string hint = token == null ? ": the port may expect WebSocket, TLS or another framing" : "";
                throw fault = new InvalidDataException(badHeader.Message + hint, badHeader);
            }
            catch (InvalidDataException error)
            {
                throw fault = error;
            }
        }

        private ArraySegment<byte> WithHeader(Frame frame) => new ArraySegment<byte>(frame.Buffer, frame.Offset - incoming.HeaderLength, frame.Length + incoming.HeaderLength);

        private void ReadControl(ControlReader fields)
        {
            var kind = (ControlKind)fields.Number(1);
            if (kind == ControlKind.Goodbye) ReadGoodbye((int)fields.Number(1), fields.Text());
            else if (stage != Stage.Open)
            {
                if (kind != ControlKind.Welcome) throw new InvalidDataException(NoWelcome);
                ReadWelcome(fields);
            }
            else if (kind == ControlKind.Ping)
            {
                pongPosition = fields.Number(8);
                pongStamp = fields.Number(4);
                long microseconds = fields.Number(4);
                if (pongPosition != received) throw new InvalidDataException("the server counts " + pongPosition + " bytes, but " + received + " arrived");
                if (microseconds > 0) RoundTrip = TimeSpan.FromTicks(microseconds * 10);
                isPongDue = true;
            }
            else if (kind == ControlKind.Pong) ledger.Acknowledge(Math.Max(fields.Number(8), ledger.Acknowledged));
        }

        private void ReadWelcome(ControlReader fields)
        {
            fields.Number(1);
            byte[] nextToken = fields.Bytes(ControlWriter.TokenLength);
            window = TimeSpan.FromMilliseconds(fields.Number(4));
            ledger.Rewind(asked = fields.Number(8));
            token = nextToken;
            // A token from an encrypted link is never shown on a clear one.
            if (lastUrl.IsTls) urls = Array.FindAll(urls, url => url.IsTls);
            Datagrams.Link = link.Datagrams;
            stage = Stage.Open;
            attempts = 0;
            absence = null;
            RoundTrip = RoundTrip ?? platform.Now - wroteAt;
            // This tells the server that the welcome has arrived.
            isPingDue = true;
        }

        private void ReadGoodbye(int code, string text)
        {
            // The reasons are declared in the order of their codes, from 1. 0 answers the client's own goodbye.
            DisconnectReason reason = code == 0 ? DisconnectReason.Shutdown : DisconnectReason.Kicked + (code - 1);
            if (reason > DisconnectReason.ProtocolError) reason = DisconnectReason.ProtocolError;
            if (reason == DisconnectReason.Incompatible)
            {
                text = text == incoming.Version
                    ? "the client and the server both have version " + text + ", but their schemas differ"
                    : "the client has version " + incoming.Version + ", and the server has version " + text;
            }
            Goodbye = reason;
            GoodbyeCause = text == "" ? null : new ConnectionEndedException(reason, text);
            WasAnswered = code == 0;
            absence = null;
            // A client says nothing on a link that was not welcomed.
            hasSaidGoodbye |= stage != Stage.Open;
        }

        /// <summary>After both goodbyes the link is read to its end, because closing it earlier could reset it.</summary>
        private bool HasLinkEnded()
        {
            try
            {
                return link == null || link.Receive(chunk, 0, chunk.Length) < 0;
            }
            catch (Exception)
            {
                return true;
            }
        }
    }
}
