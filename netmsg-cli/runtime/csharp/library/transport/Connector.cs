namespace Netmsg.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Net;
    using System.Net.Sockets;
    using System.Threading.Tasks;

    /// <summary>
    /// Looks up a host and connects to whichever of its addresses answers first, without blocking. An address may
    /// drop packets silently, so each attempt has only a short head start on the next, and goes on beside it.
    /// </summary>
    internal sealed class Connector : IDisposable
    {
        // The delay that RFC 8305 recommends.
        private static readonly TimeSpan HeadStart = TimeSpan.FromMilliseconds(250);

        private readonly List<Socket> attempts = new List<Socket>();
        private readonly Task<IPAddress[]> lookup;
        private readonly int port;
        private readonly TransportOptions options;
        private int nextAddress;
        private TimeSpan nextAttemptAt;
        private SocketException lastError = new SocketException((int)SocketError.HostNotFound);

        public Connector(string host, int port, TransportOptions options)
        {
            IPAddress address;
            lookup = IPAddress.TryParse(host, out address) ? Task.FromResult(new[] { address }) : Dns.GetHostAddressesAsync(host);
            this.port = port;
            this.options = options;
        }

        /// <summary>Returns the connected socket, which the caller then owns, or null while there is none yet.</summary>
        /// <param name="elapsed">How much of the connect timeout has been used.</param>
        /// <exception cref="SocketException">The host is unknown, or none of its addresses could be reached.</exception>
        public Socket Poll(TimeSpan elapsed)
        {
            if (!lookup.IsCompleted) return null;
            if (lookup.IsFaulted) throw lookup.Exception.GetBaseException() as SocketException ?? lastError;
            while (true)
            {
                Socket connected = TakeConnected();
                if (connected != null) return connected;
                bool hasTriedAll = nextAddress == lookup.Result.Length;
                if (attempts.Count > 0 && (hasTriedAll || elapsed < nextAttemptAt)) return null;
                if (hasTriedAll) throw lastError;
                BeginAttempt(elapsed);
            }
        }

        public void Dispose()
        {
            foreach (Socket attempt in attempts) attempt.Dispose();
            attempts.Clear();
        }

        /// <summary>Translates the errno that IL2CPP reports for a failed connect: Android's number, or Apple's.</summary>
        internal static SocketError ToSocketError(int code)
        {
            switch (code)
            {
                case 101: case 51: return SocketError.NetworkUnreachable;
                case 110: case 60: return SocketError.TimedOut;
                case 111: case 61: return SocketError.ConnectionRefused;
                case 113: case 65: return SocketError.HostUnreachable;
                default: return (SocketError)code;
            }
        }

        /// <summary>Drops the attempts that have failed. If one has succeeded, returns it and drops all the others.</summary>
        private Socket TakeConnected()
        {
            for (int i = 0; i < attempts.Count; i++)
            {
                Socket attempt = attempts[i];
                try
                {
                    if (!HasConnected(attempt)) continue;
                    attempts.RemoveAt(i);
                    Dispose();
                    return attempt;
                }
                catch (SocketException error)
                {
                    attempts.RemoveAt(i--);
                    Fail(attempt, error);
                }
            }
            return null;
        }

        private void BeginAttempt(TimeSpan elapsed)
        {
            // The head start shrinks if the timeout would otherwise pass before every address has had its turn.
            long share = (options.ConnectTimeout - elapsed).Ticks / (lookup.Result.Length - nextAddress);
            nextAttemptAt = elapsed + TimeSpan.FromTicks(Math.Min(HeadStart.Ticks, share));
            IPAddress address = lookup.Result[nextAddress++];
            Socket attempt = null;
            try
            {
                attempt = new Socket(address.AddressFamily, SocketType.Stream, ProtocolType.Tcp) { Blocking = false, NoDelay = true };
                if (options.SocketSendBuffer > 0) attempt.SendBufferSize = options.SocketSendBuffer;
                attempt.Connect(new IPEndPoint(address, port));
            }
            catch (SocketException error)
            {
                if (error.SocketErrorCode != SocketError.WouldBlock && error.SocketErrorCode != SocketError.InProgress)
                {
                    Fail(attempt, error);
                    return;
                }
            }
            attempts.Add(attempt);
        }

        private void Fail(Socket attempt, SocketException error)
        {
            attempt?.Dispose();
            lastError = error;
            nextAttemptAt = TimeSpan.Zero;
        }

        private static bool HasConnected(Socket attempt)
        {
            // Check for an error first, because on Mono polling for writing clears it.
            if (attempt.Poll(0, SelectMode.SelectError))
            {
                var code = (int)attempt.GetSocketOption(SocketOptionLevel.Socket, SocketOptionName.Error);
                if (code != 0) throw new SocketException((int)ToSocketError(code));
            }
            if (!attempt.Poll(0, SelectMode.SelectWrite)) return false;
            if (!attempt.Connected) throw new SocketException((int)SocketError.ConnectionRefused);
            return true;
        }
    }
}
