namespace Netmsg.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Security.Cryptography.X509Certificates;
    using System.Text.RegularExpressions;

    /// <summary>The certificates that a game trusts besides the system's. It is immutable, so handshakes on other threads may share it.</summary>
    internal sealed class RootCertificates
    {
        private readonly List<X509Certificate2> roots = new List<X509Certificate2>();

        public bool IsEmpty => roots.Count == 0;

        public string ToPem() => string.Concat(roots.ConvertAll(root => "-----BEGIN CERTIFICATE-----\n" + Convert.ToBase64String(root.RawData) + "\n-----END CERTIFICATE-----\n"));

        /// <summary>Returns these certificates and all those in the PEM text.</summary>
        /// <exception cref="ArgumentException">The text holds no certificate, or a damaged one.</exception>
        public RootCertificates With(string pem)
        {
            if (pem == null) throw new ArgumentNullException(nameof(pem));
            MatchCollection blocks = Regex.Matches(pem, "-----BEGIN CERTIFICATE-----([^-]*)");
            if (blocks.Count == 0) throw new ArgumentException("the text has no \"-----BEGIN CERTIFICATE-----\": pass the contents of a PEM certificate file", nameof(pem));
            var all = new RootCertificates();
            all.roots.AddRange(roots);
            try
            {
                foreach (Match block in blocks)
                {
                    byte[] bytes = Convert.FromBase64String(block.Groups[1].Value);
                    if (bytes.Length == 0) throw new FormatException("it is empty");
                    all.roots.Add(new X509Certificate2(bytes));
                }
            }
            catch (SystemException error)
            {
                throw new ArgumentException("a certificate in the text is damaged: " + error.Message, nameof(pem), error);
            }
            return all;
        }

        /// <summary>Whether the server's certificate is one of these, or was issued by one of them.</summary>
        /// <exception cref="NotSupportedException">The platform cannot verify this kind of key, as Mono cannot for elliptic curves.</exception>
        public bool Trusts(X509Certificate2 certificate, X509Chain sentByServer)
        {
            if (Contains(certificate)) return true;
            if (IsEmpty) return false;
            using (var chain = new X509Chain())
            {
                chain.ChainPolicy.RevocationMode = X509RevocationMode.NoCheck;
                chain.ChainPolicy.ExtraStore.AddRange(roots.ToArray());
                // .NET and Mono pass the server's intermediates in ExtraStore, and Unity only in ChainElements.
                chain.ChainPolicy.ExtraStore.AddRange(sentByServer.ChainPolicy.ExtraStore);
                foreach (X509ChainElement element in sentByServer.ChainElements) chain.ChainPolicy.ExtraStore.Add(element.Certificate);
                chain.Build(certificate);
                // The system does not know the root. Any other complaint, such as a bad signature, is a refusal.
                foreach (X509ChainStatus status in chain.ChainStatus)
                {
                    if ((status.Status & ~X509ChainStatusFlags.UntrustedRoot) != 0) return false;
                }
                return chain.ChainElements.Count > 1 && Contains(chain.ChainElements[chain.ChainElements.Count - 1].Certificate);
            }
        }

        // Equals compares only the issuer and the serial number, which anybody can copy.
        private bool Contains(X509Certificate2 certificate)
        {
            string bytes = certificate.GetRawCertDataString();
            return roots.Exists(root => root.GetRawCertDataString() == bytes);
        }
    }
}
