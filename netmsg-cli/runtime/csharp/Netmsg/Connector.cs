namespace Netmsg
{
    using System;
    using System.Net;
    using System.Net.Sockets;
    using System.Threading.Tasks;

    /// <summary>Looks a host up and tries its addresses in turn, and never blocks.</summary>
    internal sealed class Connector : IDisposable
    {
        private readonly Task<IPAddress[]> lookup;
        private readonly int port;
        private readonly TimeSpan deadline;
        private int next;
        private Socket attempt;
        private TimeSpan attemptDeadline;
        private SocketException lastError = new SocketException((int)SocketError.HostNotFound);

        public Connector(string host, int port, TimeSpan deadline)
        {
            IPAddress address;
            lookup = IPAddress.TryParse(host, out address) ? Task.FromResult(new[] { address }) : Dns.GetHostAddressesAsync(host);
            this.port = port;
            this.deadline = deadline;
        }

        /// <summary>Gives the connected socket, or null while there is none yet.</summary>
        /// <exception cref="SocketException">No address could be reached in time.</exception>
        public Socket Poll(TimeSpan now)
        {
            if (!lookup.IsCompleted)
            {
                if (now >= deadline) throw new SocketException((int)SocketError.TimedOut);
                return null;
            }
            if (lookup.IsFaulted) throw lookup.Exception.GetBaseException() as SocketException ?? lastError;
            while (attempt != null || next < lookup.Result.Length)
            {
                try
                {
                    if (attempt == null) Begin(now);
                    return HasConnected(now) ? Take() : null;
                }
                catch (SocketException error)
                {
                    lastError = error;
                    Dispose();
                }
            }
            throw lastError;
        }

        public void Dispose() => Take()?.Dispose();

        private Socket Take()
        {
            Socket socket = attempt;
            attempt = null;
            return socket;
        }

        private void Begin(TimeSpan now)
        {
            // Each address gets its share of the time, so that a dead route leaves some for the next.
            attemptDeadline = now + TimeSpan.FromTicks((deadline - now).Ticks / (lookup.Result.Length - next));
            IPAddress address = lookup.Result[next++];
            attempt = new Socket(address.AddressFamily, SocketType.Stream, ProtocolType.Tcp) { Blocking = false, NoDelay = true };
            try
            {
                attempt.Connect(new IPEndPoint(address, port));
            }
            catch (SocketException error) when (error.SocketErrorCode == SocketError.WouldBlock || error.SocketErrorCode == SocketError.InProgress) { }
        }

        private bool HasConnected(TimeSpan now)
        {
            // The error is asked for first, since Mono's poll for writing clears it.
            if (attempt.Poll(0, SelectMode.SelectError))
            {
                var code = (int)attempt.GetSocketOption(SocketOptionLevel.Socket, SocketOptionName.Error);
                if (code != 0) throw new SocketException(code);
            }
            if (attempt.Poll(0, SelectMode.SelectWrite))
            {
                if (!attempt.Connected) throw new SocketException((int)SocketError.ConnectionRefused);
                return true;
            }
            if (now >= attemptDeadline) throw new SocketException((int)SocketError.TimedOut);
            return false;
        }
    }
}
