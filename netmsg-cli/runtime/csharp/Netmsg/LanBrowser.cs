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

        // A flood of datagrams must not stall the game.
        private const int MaxDatagramsPerPoll = 64;

        private readonly Stopwatch clock = Stopwatch.StartNew();
        private readonly byte[] datagram = new byte[ushort.MaxValue];
        private readonly long handshake;
        private readonly int port;
        private readonly List<IPEndPoint> targets;
        private Socket socket;
        private TimeSpan? lastAsked;

        /// <summary>A browser that asks on every network of the machine.</summary>
        public LanBrowser(long handshake, int port = DefaultPort) : this(handshake, port, null) { }

        /// <summary>A browser that asks at these IPv4 addresses alone.</summary>
        public LanBrowser(long handshake, IEnumerable<IPEndPoint> targets) : this(handshake, DefaultPort, Listed(targets)) { }

        private LanBrowser(long handshake, int port, List<IPEndPoint> targets)
        {
            if (port <= 0 || port > IPEndPoint.MaxPort) throw new ArgumentOutOfRangeException(nameof(port));
            this.handshake = handshake;
            this.port = port;
            this.targets = targets;
            Hosts = new LanHostList(handshake);
            socket = new Socket(AddressFamily.InterNetwork, SocketType.Dgram, ProtocolType.Udp) { Blocking = false, EnableBroadcast = true };
            socket.Bind(new IPEndPoint(IPAddress.Any, 0));
        }

        /// <summary>The hosts, and the events that say when they come, change and go.</summary>
        public LanHostList Hosts { get; }

        /// <summary>3 s, as in Mirror.</summary>
        public TimeSpan Interval { get; set; } = TimeSpan.FromSeconds(3);

        /// <summary>The game's own data, sent after the handshake, or null.</summary>
        public BaseData RequestData { get; set; }

        /// <summary>Asks when it is time, and takes in the answers. It never blocks.</summary>
        public void Poll()
        {
            if (socket == null) return;
            if (lastAsked == null || clock.Elapsed - lastAsked >= Interval) Ask();
            for (int i = 0; i < MaxDatagramsPerPoll && socket != null && socket.Poll(0, SelectMode.SelectRead); i++) Receive();
            Hosts.Expire(clock.Elapsed);
        }

        /// <summary>Stops asking.</summary>
        public void Dispose()
        {
            socket?.Dispose();
            socket = null;
        }

        private static List<IPEndPoint> Listed(IEnumerable<IPEndPoint> targets)
        {
            var list = new List<IPEndPoint>(targets);
            if (list.Exists(target => target == null || target.AddressFamily != AddressFamily.InterNetwork))
                throw new ArgumentException("each target must be an IPv4 address", nameof(targets));
            return list;
        }

        private void Ask()
        {
            lastAsked = clock.Elapsed;
            var request = new NetWriter();
            request.WriteInt64(handshake);
            if (RequestData != null) request.WriteBody(RequestData);
            foreach (IPEndPoint target in targets ?? Broadcasts(port))
            {
                try
                {
                    socket.SendTo(request.Buffer, request.Length, SocketFlags.None, target);
                }
                catch (SocketException)
                {
                    // One network that is down must not hide the others.
                }
            }
        }

        private void Receive()
        {
            EndPoint source = new IPEndPoint(IPAddress.Any, 0);
            int length;
            try
            {
                length = socket.ReceiveFrom(datagram, ref source);
            }
            catch (SocketException)
            {
                // Windows reports here that an earlier request found its port closed.
                return;
            }
            Hosts.Receive(datagram, length, ((IPEndPoint)source).Address, clock.Elapsed);
        }

        /// <summary>Listed anew each time, since networks come and go. Some drop 255.255.255.255.</summary>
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
                // Phones may refuse to list their networks, each with another exception.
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
