#if !UNITY_WEBGL || UNITY_EDITOR
namespace Netmsg.Internal
{
    using System;
    using System.IO;
    using System.Net.Security;
    using System.Security.Authentication;
    using System.Threading.Tasks;

    /// <summary>Starts TLS on a connection, for tls and wss.</summary>
    internal static class TlsHandshake
    {
        /// <summary>Returns the encrypted stream, which the caller then owns.</summary>
        /// <exception cref="AuthenticationException">The handshake failed, or the certificate was refused.</exception>
        public static async Task<SslStream> RunAsync(Stream tcp, string host, RootCertificates roots)
        {
            var check = new CertificateCheck(host, roots);
            var tls = new SslStream(tcp, false, check.Accepts);
            try
            {
                await tls.AuthenticateAsClientAsync(host);
                return tls;
            }
            catch (Exception error)
            {
                tls.Dispose();
                throw new AuthenticationException(check.Refusal ?? "the TLS handshake with " + host + " failed: " + error.GetBaseException().Message, error);
            }
        }
    }
}
#endif
