namespace Netmsg
{
    using System;
    using System.Linq;
    using System.Net;

    /// <summary>How a host spells its server id.</summary>
    public enum LanLayout
    {
        /// <summary>Whichever the bytes suggest.</summary>
        Any,
        /// <summary>Eight bytes, as Mirror v27.0.0 to v90.0.2 have it.</summary>
        Fixed,
        /// <summary>One to nine bytes, as Mirror has it before and after those.</summary>
        Varint,
    }

    /// <summary>A host that has answered. The same object stands for it until it is lost.</summary>
    public sealed class LanHost
    {
        private LanResponse response;

        internal LanHost(LanResponse response, IPAddress address, TimeSpan now)
        {
            Origin = address;
            Update(response, address, now);
        }

        /// <summary>Random for each run of a host.</summary>
        public long ServerId => response.ServerId;

        /// <summary>Where it answered from. It changes only once that address has fallen silent.</summary>
        public IPAddress Address { get; private set; }

        /// <summary>The port in its uri, or null where that has none.</summary>
        public int? Port => response.Port;

        /// <summary>The uri that it sent, with <see cref="Address"/> in place of its name.</summary>
        public string Uri { get; private set; }

        /// <summary>The game's own data, for Reading. Stock Mirror sends none.</summary>
        public byte[] Data => response.Data;

        internal string Key => response.Key;

        /// <summary>The address that first answered.</summary>
        internal IPAddress Origin { get; }

        /// <summary>When any of its addresses last answered.</summary>
        internal TimeSpan LastHeard { get; private set; }

        private TimeSpan AddressHeard { get; set; }

        /// <summary>Whether the host has changed. Only the chosen address speaks for it, so that two cannot make it flap.</summary>
        internal bool Refresh(LanResponse answer, IPAddress source, TimeSpan now, TimeSpan expiry)
        {
            LastHeard = now;
            if (!source.Equals(Address) && now - AddressHeard < expiry) return false;
            string uri = Uri;
            byte[] data = Data;
            Update(answer, source, now);
            return uri != Uri || !data.SequenceEqual(Data);
        }

        private void Update(LanResponse answer, IPAddress source, TimeSpan now)
        {
            response = answer;
            Address = source;
            Uri = answer.UriWithHost(source);
            LastHeard = AddressHeard = now;
        }
    }
}
