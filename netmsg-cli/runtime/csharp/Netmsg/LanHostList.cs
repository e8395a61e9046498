namespace Netmsg
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Net;

    /// <summary>The hosts that have answered. It does no I/O and reads no clock.</summary>
    public sealed class LanHostList
    {
        /// <summary>Far above a real network, and a bound on what invented ids can cost.</summary>
        public const int MaxHosts = 256;

        private readonly List<LanHost> hosts = new List<LanHost>();
        private readonly long handshake;

        /// <summary>An empty list, for the game that has picked this number.</summary>
        public LanHostList(long handshake)
        {
            this.handshake = handshake;
        }

        /// <summary>A host has answered for the first time.</summary>
        public event Action<LanHost> Found;

        /// <summary>A host's uri or data is another.</summary>
        public event Action<LanHost> Changed;

        /// <summary>A host has been silent for <see cref="Expiry"/>.</summary>
        public event Action<LanHost> Lost;

        /// <summary>Each host once, however many of its network cards answered, oldest first.</summary>
        public IReadOnlyList<LanHost> All => hosts;

        /// <summary>10 s: three requests without an answer.</summary>
        public TimeSpan Expiry { get; set; } = TimeSpan.FromSeconds(10);

        /// <summary>The layout of server ids. The default reads both.</summary>
        public LanLayout Layout { get; set; }

        /// <summary>Takes in a datagram. One that is bad, or of another game, is ignored.</summary>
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

        // Keeps one machine that invents ids from shutting the others out.
        private bool MakeRoom(IPAddress newcomer)
        {
            var crowd = hosts.GroupBy(host => host.Origin).FirstOrDefault(share => share.Count() > MaxHosts / 2);
            if (crowd == null || crowd.Key.Equals(newcomer)) return false;
            Drop(crowd.Last());
            return true;
        }

        private void Drop(LanHost host)
        {
            hosts.Remove(host);
            Lost?.Invoke(host);
        }
    }
}
