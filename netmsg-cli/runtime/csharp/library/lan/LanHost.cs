namespace Netmsg
{
    using System;
    using System.Linq;
    using System.Net;

    /// <summary>How a host encodes its server id.</summary>
    public enum LanLayout
    {
        /// <summary>Either of the others, guessed from the bytes.</summary>
        Any,
        /// <summary>Eight bytes, as in Mirror v27.0.0 to v90.0.2.</summary>
        Fixed,
        /// <summary>One to nine bytes, as in earlier and later versions of Mirror.</summary>
        Varint,
    }

    /// <summary>A host that has answered. It is the same object until the host is lost.</summary>
    public sealed class LanHost
    {
        private LanResponse response;

        internal LanHost(LanResponse response, IPAddress address, TimeSpan now)
        {
            Origin = address;
            Update(response, address, now);
        }

        /// <summary>A random number that the host picks each time it starts.</summary>
        public long ServerId => response.ServerId;

        /// <summary>The address that it answered from. It changes only after that address has stopped answering.</summary>
        public IPAddress Address { get; private set; }

        /// <summary>The port in its uri, or null if the uri has none.</summary>
        public int? Port => response.Port;

        /// <summary>The uri that it sent, with <see cref="Address"/> in place of its name.</summary>
        public string Uri { get; private set; }

        /// <summary>The game's own data, as bytes to decode. Stock Mirror sends none.</summary>
        public byte[] Data => response.Data;

        internal string Key => response.Key;

        /// <summary>The address that first answered.</summary>
        internal IPAddress Origin { get; }

        /// <summary>When any of its addresses last answered.</summary>
        internal TimeSpan LastHeard { get; private set; }

        private TimeSpan AddressHeard { get; set; }

        /// <summary>Takes a new answer, and returns whether the uri or data changed. Only the current address may change them, so that a host with two addresses does not alternate.</summary>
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
