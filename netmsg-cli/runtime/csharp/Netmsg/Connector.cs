namespace Netmsg.Internal
{
    using System;
    using System.Net;
    using System.Net.Sockets;
    using System.Threading.Tasks;

    /// <summary>Looks up a host and tries its addresses in turn, without blocking.</summary>
    internal sealed class Connector : IDisposable
    {
        private readonly Task<IPAddress[]> lookup;
        private readonly int port;
        private readonly TransportOptions options;
        private int nextAddress;
        private Socket attempt;
        private TimeSpan attemptDeadline;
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
            while (attempt != null || nextAddress < lookup.Result.Length)
            {
                try
                {
                    if (attempt == null) BeginAttempt(elapsed);
                    return HasConnected(elapsed) ? TakeSocket() : null;
                }
                catch (SocketException error)
                {
                    lastError = error;
                    Dispose();
                }
            }
            throw lastError;
        }

        public void Dispose() => TakeSocket()?.Dispose();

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

        private Socket TakeSocket()
        {
            Socket socket = attempt;
            attempt = null;
            return socket;
        }

        private void BeginAttempt(TimeSpan elapsed)
        {
            // Each address gets an equal share of the time left, so that a dead route leaves some for the next.
            int addressesLeft = lookup.Result.Length - nextAddress;
            attemptDeadline = elapsed + TimeSpan.FromTicks((options.ConnectTimeout - elapsed).Ticks / addressesLeft);
            IPAddress address = lookup.Result[nextAddress++];
            attempt = new Socket(address.AddressFamily, SocketType.Stream, ProtocolType.Tcp) { Blocking = false, NoDelay = true };
            if (options.SocketSendBuffer > 0) attempt.SendBufferSize = options.SocketSendBuffer;
            try
            {
                attempt.Connect(new IPEndPoint(address, port));
            }
            catch (SocketException error)
            {
                if (error.SocketErrorCode != SocketError.WouldBlock && error.SocketErrorCode != SocketError.InProgress) throw;
            }
        }

        private bool HasConnected(TimeSpan elapsed)
        {
            // Check for an error first, because on Mono polling for writing clears it.
            if (attempt.Poll(0, SelectMode.SelectError))
            {
                var code = (int)attempt.GetSocketOption(SocketOptionLevel.Socket, SocketOptionName.Error);
                if (code != 0) throw new SocketException((int)ToSocketError(code));
            }
            if (attempt.Poll(0, SelectMode.SelectWrite))
            {
                if (!attempt.Connected) throw new SocketException((int)SocketError.ConnectionRefused);
                return true;
            }
            if (elapsed >= attemptDeadline) throw new SocketException((int)SocketError.TimedOut);
            return false;
        }
    }
}
