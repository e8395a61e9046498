namespace Netmsg.Internal
{
    using System.Linq;
    using System.Net;
    using System.Threading.Tasks;

    /// <summary>Takes the place of System.Net.Dns in the client, because C# prefers a type of the same namespace.</summary>
    static class Dns
    {
        /// <summary>Addresses that every name gets before its real ones.</summary>
        public static IPAddress[] First = { };

        public static async Task<IPAddress[]> GetHostAddressesAsync(string host) => First.Concat(await System.Net.Dns.GetHostAddressesAsync(host)).ToArray();
    }
}
