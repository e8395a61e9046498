namespace Netmsg.Internal
{
    using System;
    using System.Globalization;
    using System.Linq;
    using System.Net;
    using System.Net.Security;
    using System.Security.Cryptography;
    using System.Security.Cryptography.X509Certificates;
    using System.Text;

    /// <summary>
    /// Decides on a certificate that the system has refused: it passes only if the game's own roots trust it.
    /// It remembers why it refused, because SslStream does not report that.
    /// </summary>
    internal sealed class CertificateCheck
    {
        private const string AlternativeNamesOid = "2.5.29.17";
        private const string ServerAuthenticationOid = "1.3.6.1.5.5.7.3.1";

        // The DER tags of a host name and of an IP address among the alternative names.
        private const byte DnsNameTag = 0x82, IpAddressTag = 0x87;

        private readonly string host;
        private readonly RootCertificates roots;

        public CertificateCheck(string host, RootCertificates roots)
        {
            this.host = host;
            this.roots = roots;
        }

        /// <summary>Why the certificate was refused, or null if it was not.</summary>
        public string Refusal { get; private set; }

        /// <summary>A RemoteCertificateValidationCallback.</summary>
        public bool Accepts(object sender, X509Certificate certificate, X509Chain chain, SslPolicyErrors errors)
        {
            if (errors == SslPolicyErrors.None) return true;
            if (certificate == null)
            {
                Refusal = host + " sent no certificate";
                return false;
            }
            string fault = FindFault(new X509Certificate2(certificate), chain);
            Refusal = fault == null ? null : "the server's certificate (" + certificate.Subject + ") " + fault;
            return fault == null;
        }

        /// <summary>Whether an alternative name is this host's. A "*." stands for exactly one label.</summary>
        internal static bool Matches(string name, string host)
        {
            host = host.TrimEnd('.');
            if (name.StartsWith("*.", StringComparison.Ordinal) && host.IndexOf('.') > 0) host = "*" + host.Substring(host.IndexOf('.'));
            return string.Equals(name, host, StringComparison.OrdinalIgnoreCase);
        }

        private string FindFault(X509Certificate2 certificate, X509Chain chain)
        {
            // Mono reports no wrong name for a chain that it does not trust, so the name must be checked here.
            if (!NamesHost(certificate)) return "is not for the name " + host + ": it must list it as a subject alternative name";
            if (DateTime.Now < certificate.NotBefore || DateTime.Now > certificate.NotAfter)
                return string.Format(CultureInfo.InvariantCulture, "is valid only from {0:yyyy-MM-dd} to {1:yyyy-MM-dd}", certificate.NotBefore, certificate.NotAfter);
            if (!IsForServers(certificate)) return "is not meant for servers: its extended key usage lacks serverAuth";
            string untrusted = "is not trusted: it was issued by " + certificate.Issuer;
            try
            {
                return roots.Trusts(certificate, chain) ? null : untrusted + ". For a private certificate, call AddRootCertificate";
            }
            catch (SystemException error)
            {
                return untrusted + ", and this platform cannot check that against the added roots (" + error.Message
                    + "). Use RSA keys, or pass the server's own certificate to AddRootCertificate";
            }
        }

        private static bool IsForServers(X509Certificate2 certificate)
        {
            return certificate.Extensions.OfType<X509EnhancedKeyUsageExtension>()
                .All(usage => usage.EnhancedKeyUsages.Cast<Oid>().Any(oid => oid.Value == ServerAuthenticationOid));
        }

        // .NET Standard 2.1 has no parser for this extension. It is a DER list, in which each item is a tag, a length and the bytes.
        private bool NamesHost(X509Certificate2 certificate)
        {
            byte[] list = certificate.Extensions[AlternativeNamesOid]?.RawData;
            if (list == null) return false;
            IPAddress address;
            bool isAddress = IPAddress.TryParse(host, out address);
            int at = 1;
            if (ReadLength(list, ref at) < 0) return false;
            while (at < list.Length)
            {
                byte tag = list[at++];
                int length = ReadLength(list, ref at);
                if (length < 0) return false;
                if (isAddress && tag == IpAddressTag && new ArraySegment<byte>(list, at, length).SequenceEqual(address.GetAddressBytes())) return true;
                if (!isAddress && tag == DnsNameTag && Matches(Encoding.ASCII.GetString(list, at, length), host)) return true;
                at += length;
            }
            return false;
        }

        /// <summary>Reads a DER length of up to 65,535. Returns -1 if it is malformed, or reaches past the end.</summary>
        private static int ReadLength(byte[] bytes, ref int at)
        {
            if (at >= bytes.Length) return -1;
            int length = bytes[at++];
            if (length >= 0x80)
            {
                int end = at + length - 0x80;
                if (length > 0x82 || end > bytes.Length) return -1;
                for (length = 0; at < end; at++) length = length << 8 | bytes[at];
            }
            return length <= bytes.Length - at ? length : -1;
        }
    }
}
