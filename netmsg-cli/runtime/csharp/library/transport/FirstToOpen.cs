namespace Netmsg.Internal
{
    using System;
    using System.Collections.Generic;
    using System.IO;

    /// <summary>Tries URLs in order, and then acts as the transport that connects first.</summary>
    internal sealed class FirstToOpen : ITransport
    {
        // How long a URL may take before the next one is tried too.
        private static readonly TimeSpan NextUrlAfter = TimeSpan.FromMilliseconds(300);

        // Those that have not failed. The last one that is left is the winner.
        private readonly List<Attempt> attempts = new List<Attempt>();
        private readonly List<string> failures = new List<string>();
        private TimeSpan nextStartAt;

        /// <summary>URLs that cannot work here are skipped.</summary>
        /// <exception cref="NotSupportedException">None can.</exception>
        public FirstToOpen(IPlatform platform, IEnumerable<ServerUrl> urls, TransportOptions options)
        {
            NotSupportedException firstRefusal = null;
            foreach (ServerUrl url in urls)
            {
                try
                {
                    ITransport transport = url.OpenPlugged == null ? platform.CreateTransport(url, options) : Plug(url);
                    attempts.Add(new Attempt { Url = url, Transport = transport });
                }
                catch (NotSupportedException refusal)
                {
                    firstRefusal = firstRefusal ?? refusal;
                }
            }
            if (attempts.Count == 0) throw firstRefusal;
        }

        /// <summary>Null until it has connected.</summary>
        public ServerUrl Url { get; private set; }

        /// <summary>Null unless it has connected over a transport with datagrams.</summary>
        public INetDatagramTransport Datagrams => Url == null ? null : (Winner as PluggedTransport)?.Datagrams;

        public bool SendsMessages => Winner == null || Winner.SendsMessages;

        public TimeSpan ReceiveLag => attempts[0].Transport.ReceiveLag;

        public int UnsentBytes => Winner == null ? 0 : Winner.UnsentBytes;

        public int? CloseCode => Winner?.CloseCode;

        private ITransport Winner => attempts.Count == 1 ? attempts[0].Transport : null;

        public bool PollConnect(TimeSpan elapsed)
        {
            for (int index = 0; Url == null && index < attempts.Count; index++)
            {
                Attempt attempt = attempts[index];
                if (attempt.StartedAt == null)
                {
                    if (elapsed < nextStartAt) break;
                    attempt.StartedAt = elapsed;
                    nextStartAt = elapsed + NextUrlAfter;
                }
                try
                {
                    if (attempt.Transport.PollConnect(elapsed - attempt.StartedAt.Value)) KeepOnly(attempt);
                }
                catch (Exception error) when (attempts.Count > 1 || failures.Count > 0)
                {
                    failures.Add(Describe(attempt.Url, error.Message));
                    if (attempts.Count == 1) throw new IOException(string.Join("; ", failures), error);
                    attempt.Transport.Dispose();
                    attempts.RemoveAt(index--);
                    nextStartAt = elapsed;
                }
            }
            return Url != null;
        }

        public int Send(byte[] bytes, int offset, int count) => Winner == null ? 0 : Winner.Send(bytes, offset, count);

        public int Receive(byte[] bytes, int offset, int count) => Winner.Receive(bytes, offset, count);

        public bool PollShutdown() => Winner != null && Winner.PollShutdown();

        public void Dispose()
        {
            foreach (Attempt attempt in attempts) attempt.Transport.Dispose();
        }

        /// <summary>The error for giving up now. It is null for one URL over TCP, where the usual error says enough.</summary>
        public Exception Timeout()
        {
            if (Url != null || failures.Count == 0 && attempts.Count == 1 && attempts[0].Url.WebTransport == null) return null;
            List<string> silent = attempts.ConvertAll(it => Describe(it.Url, it.Url.WebTransport == null ? "no answer" : "no answer from its UDP port"));
            silent.InsertRange(0, failures);
            return new TimeoutException(string.Join("; ", silent));
        }

        // The query is left out, since it may hold a token.
        private static string Describe(ServerUrl url, string failure) => url.Text.Split('?')[0] + ": " + failure;

        private static ITransport Plug(ServerUrl url)
        {
            return new PluggedTransport(url.OpenPlugged(url.Text) ?? throw new InvalidOperationException("the function that was given to AddTransport returned null"));
        }

        private void KeepOnly(Attempt winner)
        {
            attempts.Remove(winner);
            Dispose();
            attempts.Clear();
            attempts.Add(winner);
            Url = winner.Url;
        }

        private sealed class Attempt
        {
            public ServerUrl Url;
            public ITransport Transport;
            public TimeSpan? StartedAt;
        }
    }
}
