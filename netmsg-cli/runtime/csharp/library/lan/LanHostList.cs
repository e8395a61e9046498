namespace Netmsg
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Net;

    /// <summary>The hosts that have answered. It does no I/O and reads no clock.</summary>
    public sealed class LanHostList
    {
        /// <summary>The most hosts in the list. It is far more than a real network has, and limits the memory that made-up ids can take.</summary>
        public const int MaxHosts = 256;

        private readonly List<LanHost> hosts = new List<LanHost>();
        private readonly long handshake;

        /// <summary>Creates an empty list for the game that uses this handshake number.</summary>
        public LanHostList(long handshake)
        {
            this.handshake = handshake;
        }

        /// <summary>Raised when a host answers for the first time.</summary>
        public event Action<LanHost> Found;

        /// <summary>Raised when a host's uri or data has changed.</summary>
        public event Action<LanHost> Changed;

        /// <summary>Raised when a host has not answered for <see cref="Expiry"/>.</summary>
        public event Action<LanHost> Lost;

        /// <summary>Each host once, however many of its network cards answered, oldest first.</summary>
        public IReadOnlyList<LanHost> All => hosts;

        /// <summary>How long a host may not answer before it is lost. Default: 10 s, which is three requests.</summary>
        public TimeSpan Expiry { get; set; } = TimeSpan.FromSeconds(10);

        /// <summary>The layout of server ids. The default reads both.</summary>
        public LanLayout Layout { get; set; }

        /// <summary>Handles a received datagram. One that is malformed, or from another game, is ignored.</summary>
        public void Receive(byte[] datagram, int length, IPAddress source, TimeSpan now)
        {
            if (source == null) throw new ArgumentNullException(nameof(source));
            LanResponse response = LanResponse.Parse(datagram, length, handshake, Layout);
            if (response == null) return;
            LanHost host = hosts.Find(known => known.Key == response.Key);
            if (host != null)
            {
                if (host.Refresh(response, source, now, Expiry)) Changed?.Invoke(host);
                return;
            }
            if (hosts.Count == MaxHosts && !MakeRoom(source)) return;
            hosts.Add(host = new LanHost(response, source, now));
            Found?.Invoke(host);
        }

        /// <summary>Drops the hosts that have been silent for too long.</summary>
        public void Expire(TimeSpan now)
        {
            for (int i = 0; i < hosts.Count; i++)
            {
                if (now - hosts[i].LastHeard >= Expiry) Drop(hosts[i--]);
            }
        }

        // Drops a host of the machine that holds over half of the list, so that made-up ids cannot shut others out.
        private bool MakeRoom(IPAddress newcomer)
        {
            var largest = hosts.GroupBy(host => host.Origin).FirstOrDefault(ofOneMachine => ofOneMachine.Count() > MaxHosts / 2);
            if (largest == null || largest.Key.Equals(newcomer)) return false;
            Drop(largest.Last());
            return true;
        }

        private void Drop(LanHost host)
        {
            hosts.Remove(host);
            Lost?.Invoke(host);
        }
    }
}
