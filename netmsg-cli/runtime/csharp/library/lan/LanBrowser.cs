namespace Netmsg
{
    using System;
    using System.Collections.Generic;
    using System.Diagnostics;
    using System.Net;
    using System.Net.NetworkInformation;
    using System.Net.Sockets;

    /// <summary>
    /// Finds netmsg and Mirror hosts on the local network, over IPv4. Call <see cref="Poll"/> from
    /// Update: the events of <see cref="Hosts"/> are raised inside it.
    /// </summary>
    public sealed class LanBrowser : IDisposable
    {
        /// <summary>The port of Mirror's NetworkDiscovery.</summary>
        public const int DefaultPort = 47777;

        // The most datagrams that one Poll reads, so that a flood cannot stall the game.
        private const int MaxDatagramsPerPoll = 64;

        private readonly Stopwatch clock = Stopwatch.StartNew();
        private readonly byte[] datagram = new byte[ushort.MaxValue];
        private readonly long handshake;
        private readonly int port;
        private readonly List<IPEndPoint> targets;
        private readonly List<Exception> unreportedErrors = new List<Exception>();

        // Null after a failure, until the next request opens a new one.
        private Socket socket;
        private bool isDisposed;
        private TimeSpan? lastAsked;

        /// <summary>Creates a browser that broadcasts its request on every network of the machine.</summary>
        public LanBrowser(long handshake, int port = DefaultPort) : this(handshake, port, null) { }

        /// <summary>Creates a browser that sends its request only to these IPv4 addresses.</summary>
        public LanBrowser(long handshake, IEnumerable<IPEndPoint> targets) : this(handshake, DefaultPort, CheckedTargets(targets)) { }

        private LanBrowser(long handshake, int port, List<IPEndPoint> targets)
        {
            if (port <= 0 || port > IPEndPoint.MaxPort) throw new ArgumentOutOfRangeException(nameof(port));
            this.handshake = handshake;
            this.port = port;
            this.targets = targets;
            Hosts = new LanHostList(handshake);
            OpenSocket();
        }

        /// <summary>
        /// Raised inside Poll for each request that could not be sent, and when the socket fails. Browsing goes on:
        /// a failed socket is replaced at the next request. On iOS, a missing permission to broadcast shows here.
        /// </summary>
        public event Action<Exception> SocketFailed;

        /// <summary>The last error of the latest round of requests, or null if it had none.</summary>
        public Exception LastError { get; private set; }

        /// <summary>The hosts, and the events that say when they come, change and go.</summary>
        public LanHostList Hosts { get; }

        /// <summary>The time between two requests. Default: 3 s, as in Mirror.</summary>
        public TimeSpan Interval { get; set; } = TimeSpan.FromSeconds(3);

        /// <summary>The game's own data, sent after the handshake, or null.</summary>
        public BaseData RequestData { get; set; }

        /// <summary>Sends a request if one is due, and reads the answers. It never blocks.</summary>
        public void Poll()
        {
            if (isDisposed) return;
            if (lastAsked == null || clock.Elapsed - lastAsked >= Interval) Ask();
            for (int i = 0; i < MaxDatagramsPerPoll && socket != null; i++)
            {
                if (!TryReceive()) break;
            }
            Hosts.Expire(clock.Elapsed);
            while (unreportedErrors.Count > 0)
            {
                Exception error = unreportedErrors[0];
                unreportedErrors.RemoveAt(0);
                SocketFailed?.Invoke(error);
            }
        }

        /// <summary>Stops browsing, and closes the socket.</summary>
        public void Dispose()
        {
            isDisposed = true;
            CloseSocket();
        }

        private static List<IPEndPoint> CheckedTargets(IEnumerable<IPEndPoint> targets)
        {
            var list = new List<IPEndPoint>(targets);
            if (list.Exists(target => target == null || target.AddressFamily != AddressFamily.InterNetwork))
                throw new ArgumentException("each target must be an IPv4 address", nameof(targets));
            return list;
        }

        private void OpenSocket()
        {
            socket = new Socket(AddressFamily.InterNetwork, SocketType.Dgram, ProtocolType.Udp) { Blocking = false, EnableBroadcast = true };
            socket.Bind(new IPEndPoint(IPAddress.Any, 0));
        }

        private void CloseSocket()
        {
            socket?.Dispose();
            socket = null;
        }

        private void Ask()
        {
            lastAsked = clock.Elapsed;
            LastError = null;
            var request = new NetWriter();
            request.WriteInt64(handshake);
            if (RequestData != null) request.WriteBody(RequestData);
            // One network that is down must not hide the others. But if every send fails, the socket itself
            // may be dead, as it is on iOS after the app has been in the background.
            bool anySent = false;
            foreach (IPEndPoint target in targets ?? Broadcasts(port)) anySent |= TrySend(request, target);
            if (!anySent && LastError != null) CloseSocket();
        }

        private bool TrySend(NetWriter request, IPEndPoint target)
        {
            try
            {
                if (socket == null) OpenSocket();
                socket.SendTo(request.Buffer, request.Length, SocketFlags.None, target);
                return true;
            }
            catch (SystemException error)
            {
                unreportedErrors.Add(LastError = error);
                return false;
            }
        }

        /// <summary>Returns false if nothing more can be read now.</summary>
        private bool TryReceive()
        {
            EndPoint source;
            int length;
            try
            {
                if (!socket.Poll(0, SelectMode.SelectRead)) return false;
                source = new IPEndPoint(IPAddress.Any, 0);
                length = socket.ReceiveFrom(datagram, ref source);
            }
            catch (SystemException error)
            {
                // Windows reports a reset here when an earlier request found no host. That is no fault.
                SocketError? code = (error as SocketException)?.SocketErrorCode;
                if (code == SocketError.ConnectionReset || code == SocketError.WouldBlock) return code == SocketError.ConnectionReset;
                unreportedErrors.Add(LastError = error);
                CloseSocket();
                return false;
            }
            Hosts.Receive(datagram, length, ((IPEndPoint)source).Address, clock.Elapsed);
            return true;
        }

        /// <summary>Returns 255.255.255.255 and each subnet's broadcast address, since some networks drop the former. Networks come and go, so it is not cached.</summary>
        internal static IEnumerable<IPEndPoint> Broadcasts(int port)
        {
            var found = new HashSet<IPEndPoint> { new IPEndPoint(IPAddress.Broadcast, port) };
            try
            {
                foreach (NetworkInterface card in NetworkInterface.GetAllNetworkInterfaces())
                {
                    if (card.OperationalStatus == OperationalStatus.Down || card.NetworkInterfaceType == NetworkInterfaceType.Loopback) continue;
                    foreach (UnicastIPAddressInformation unicast in card.GetIPProperties().UnicastAddresses)
                    {
                        if (unicast.Address.AddressFamily == AddressFamily.InterNetwork && unicast.IPv4Mask != null)
                            found.Add(new IPEndPoint(SubnetBroadcast(unicast.Address, unicast.IPv4Mask), port));
                    }
                }
            }
            catch (SystemException)
            {
                // Phones may refuse to list their networks, each with a different exception.
            }
            return found;
        }

        internal static IPAddress SubnetBroadcast(IPAddress address, IPAddress mask)
        {
            byte[] bytes = address.GetAddressBytes(), maskBytes = mask.GetAddressBytes();
            for (int i = 0; i < bytes.Length; i++) bytes[i] |= (byte)(maskBytes[i] ^ 0xFF);
            return new IPAddress(bytes);
        }
    }
}
