namespace Netmsg.Internal
{
    using System.IO;
    using System.Net.Security;
    using System.Security.Cryptography.X509Certificates;
    using System.Threading;
    using System.Threading.Tasks;

    /// <summary>
    /// Takes the place of .NET's SslStream in the client, because C# prefers a type of the same namespace.
    /// It differs as Unity's does, going by the source in mono/mono, mcs/class/System/Mono.UnityTls.
    /// </summary>
    sealed class SslStream : System.Net.Security.SslStream
    {
        volatile bool isFreed;

        public SslStream(Stream inner, bool leaveOpen, RemoteCertificateValidationCallback accepts)
            : base(inner, leaveOpen, (sender, certificate, chain, errors) => accepts(sender, certificate, InElementsOnly(certificate, chain), errors)) { }

        /// <summary>Frees the context, and sends nothing.</summary>
        public override Task ShutdownAsync()
        {
            isFreed = true;
            return Task.CompletedTask;
        }

        /// <summary>Fails if the context is gone when the bytes arrive.</summary>
        public override async Task<int> ReadAsync(byte[] buffer, int offset, int count, CancellationToken cancel)
        {
            int received = await base.ReadAsync(buffer, offset, count, cancel);
            if (isFreed) throw new IOException("the TLS context has been freed");
            return received;
        }

        static X509Chain InElementsOnly(X509Certificate certificate, X509Chain sent)
        {
            var chain = new X509Chain();
            chain.ChainPolicy.RevocationMode = X509RevocationMode.NoCheck;
            chain.ChainPolicy.ExtraStore.AddRange(sent.ChainPolicy.ExtraStore);
            // A self-signed certificate has no intermediates, and Mono cannot check the one in these tests.
            if (certificate.Issuer != certificate.Subject) chain.Build(new X509Certificate2(certificate));
            chain.ChainPolicy.ExtraStore.Clear();
            return chain;
        }
    }
}
