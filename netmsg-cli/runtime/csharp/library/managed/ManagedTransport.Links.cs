namespace Netmsg.Internal
{
    using System;
    using System.IO;

    // Dials, and finds out when a link is dead.
    internal sealed partial class ManagedTransport
    {
        private const string NoWelcome = "the server did not answer the greeting: it may be down or full, or its protocol may have no version, or another framing";

        // How many links may open and then end without a welcome, before the first attempt to connect fails.
        private const int FirstAttempts = 3;

        // A link that is silent for this long is replaced.
        private static readonly TimeSpan AwayAfter = TimeSpan.FromSeconds(5);

        // How long silence may last after that, if the server does not resume.
        private static readonly TimeSpan WindowWithoutResuming = TimeSpan.FromSeconds(10);

        private readonly Wait silence = new Wait();
        private readonly PolledTimeout dialTimeout = new PolledTimeout(TimeSpan.Zero);

        // Those that the next link may have, and that of the last one that opened.
        private ServerUrl[] urls;
        private ServerUrl lastUrl;

        // Null between two attempts.
        private FirstToOpen link;
        private Stage stage;
        private Exception writeError;
        private int attempts;
        private TimeSpan nextDialAt;

        // Both are set by each welcome.
        private byte[] token;
        private TimeSpan window;

        // The time since the last link was lost, and what to throw if no other follows. Null until then.
        private PolledTimeout absence;
        private Exception absenceCause;

        private enum Stage { Dialling, Greeting, Open }

        public bool IsResuming => absence != null && window > TimeSpan.Zero;

        public bool IsAway => stage != Stage.Open || absence != null;

        public FirstToOpen Link => link;

        private bool CanWrite => link != null && stage != Stage.Dialling && writeError == null;

        public bool PollConnect(TimeSpan elapsed)
        {
            if (token != null) return true;
            ReadUntilMessage();
            if (token != null) return true;
            if (Goodbye != null) throw GoodbyeCause ?? new ConnectionEndedException(Goodbye.Value, "the server refused the connection: " + Goodbye);
            if (stage == Stage.Greeting && elapsed >= options.ConnectTimeout) throw new TimeoutException(NoWelcome + ", or the link has stalled");
            return false;
        }

        private void Dial()
        {
            link = new FirstToOpen(platform, urls, options);
            splitter = new Splitter(incoming);
            dialTimeout.Reset(options.ConnectTimeout < AwayAfter ? options.ConnectTimeout : AwayAfter);
        }

        /// <summary>Returns the number of bytes that it has read into the chunk. With 0, it has looked at the timers.</summary>
        private int ReadLink()
        {
            TimeSpan now = platform.Now;
            int count = 0;
            Exception failure = null;
            try
            {
                if (link == null && now >= nextDialAt) Dial();
                if (link != null && (stage != Stage.Dialling || PollDial(now))) count = link.Receive(chunk, 0, chunk.Length);
                if (count < 0) failure = new IOException(token == null ? NoWelcome : "the link ended without a goodbye");
                else if (count == 0) failure = writeError;
            }
            catch (Exception error)
            {
                failure = error;
            }
            if (count > 0)
            {
                silence.Restart(now);
                if (stage == Stage.Open) absence = null;
                return count;
            }
            if (failure != null) LoseLink(failure, now);
            else if (token != null && stage != Stage.Dialling && silence.IsOver(now, AwayAfter, ReceiveLag)) OnSilence(now);
            absence?.Advance(now);
            if (absence != null && absence.IsOver) throw absenceCause;
            return 0;
        }

        private bool PollDial(TimeSpan now)
        {
            dialTimeout.Advance(now);
            if (!link.PollConnect(dialTimeout.Elapsed))
            {
                // The first attempt is timed by the client.
                if (token != null && dialTimeout.IsOver) throw new TimeoutException("could not connect in time");
                return false;
            }
            lastUrl = link.Url;
            ReceiveLag = link.ReceiveLag;
            if (token == null) Greet();
            else control.Resume(token, received);
            stage = Stage.Greeting;
            silence.Restart(now);
            Pump();
            return true;
        }

        private void Greet() => control.Greeting(incoming.Version, incoming.Fingerprint, Datagrams.AreAnnounced);

        private void DropLink()
        {
            link?.Dispose();
            link = null;
            Datagrams.Link = null;
        }

        private void OnSilence(TimeSpan now)
        {
            if (window == TimeSpan.Zero && absence != null) return;
            var cause = new ConnectionEndedException(DisconnectReason.TimedOut, "the server stayed silent");
            if (window == TimeSpan.Zero) BeginAbsence(WindowWithoutResuming, cause);
            else LoseLink(cause, now);
        }

        /// <summary>Throws the cause if no other link may follow.</summary>
        private void LoseLink(Exception cause, TimeSpan now)
        {
            bool hasOpened = stage != Stage.Dialling;
            DropLink();
            stage = Stage.Dialling;
            writeError = null;
            isPongDue = hasSaidGoodbye = false;
            control.TakeAll();
            ledger.EndBatch();
            nextDialAt = now + TimeSpan.FromMilliseconds(attempts == 0 ? 0 : Math.Min(25 * Math.Pow(2, attempts), 1000));
            attempts++;
            if (token == null ? !hasOpened || attempts == FirstAttempts : window == TimeSpan.Zero) throw cause;
            if (token != null && absence == null) BeginAbsence(window, cause);
        }

        private void BeginAbsence(TimeSpan limit, Exception cause)
        {
            absence = new PolledTimeout(limit);
            absenceCause = cause;
        }
    }
}
