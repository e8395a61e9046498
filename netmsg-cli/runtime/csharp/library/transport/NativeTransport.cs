#if !UNITY_WEBGL || UNITY_EDITOR
namespace Netmsg.Internal
{
    using System;
    using System.IO;
    using System.Runtime.InteropServices;
    using System.Text;

    /// <summary>WebTransport, through the library netmsg-native, whose source documents each import.</summary>
    internal sealed class NativeTransport : INetDatagramTransport
    {
#if NETMSG_NATIVE_STATIC && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "netmsg_native";
#endif
        private const int InterfaceVersion = 1, Failed = -2;

        // Null if the library can be used.
        private static readonly string LoadFailure = TryLoad();

        private readonly string url, roots;
        private long handle;

        /// <exception cref="PlatformNotSupportedException">The library is absent.</exception>
        public NativeTransport(string url, string roots)
        {
            if (LoadFailure != null) throw new PlatformNotSupportedException("an https:// URL needs the library netmsg_native (" + LoadFailure + "): build it, or list a tls:// or wss:// URL too");
            this.url = url;
            this.roots = roots;
        }

        public int MaxDatagramLength => Math.Max(netmsg_max_datagram_len(handle), 0);

        public bool PollConnect()
        {
            if (handle == 0)
            {
                byte[] urlText = Encoding.UTF8.GetBytes(url), pem = Encoding.UTF8.GetBytes(roots);
                handle = netmsg_open(urlText, urlText.Length, pem, pem.Length);
            }
            return Check(netmsg_poll_connect(handle)) > 0;
        }

        public int Send(byte[] bytes, int offset, int count) => Check(netmsg_send(handle, ref bytes[offset], count));

        public int Receive(byte[] bytes, int offset, int count) => Check(netmsg_receive(handle, ref bytes[offset], count));

        public bool PollShutdown() => Check(netmsg_shutdown(handle)) > 0;

        public void SendDatagram(byte[] bytes, int offset, int count) => netmsg_send_datagram(handle, ref bytes[offset], count);

        public int ReceiveDatagram(byte[] buffer) => Math.Max(netmsg_receive_datagram(handle, ref buffer[0], buffer.Length), 0);

        public void Dispose() => netmsg_close(handle);

        private static string TryLoad()
        {
            try
            {
                return netmsg_interface_version() == InterfaceVersion ? null : "it is of another release";
            }
            catch (Exception error) when (error is TypeLoadException || error is BadImageFormatException)
            {
                return "it is missing or damaged: " + error.Message;
            }
        }

        private int Check(int result)
        {
            if (result != Failed) return result;
            var text = new byte[1024];
            int length = Math.Max(netmsg_error(handle, ref text[0], text.Length), 0);
            throw new IOException("WebTransport failed: " + Encoding.UTF8.GetString(text, 0, length));
        }

        [DllImport(Library)] private static extern int netmsg_interface_version();
        [DllImport(Library)] private static extern long netmsg_open(byte[] url, int urlLength, byte[] pem, int pemLength);
        [DllImport(Library)] private static extern int netmsg_poll_connect(long handle);
        [DllImport(Library)] private static extern int netmsg_send(long handle, ref byte bytes, int count);
        [DllImport(Library)] private static extern int netmsg_receive(long handle, ref byte buffer, int count);
        [DllImport(Library)] private static extern int netmsg_shutdown(long handle);
        [DllImport(Library)] private static extern int netmsg_max_datagram_len(long handle);
        [DllImport(Library)] private static extern int netmsg_send_datagram(long handle, ref byte bytes, int count);
        [DllImport(Library)] private static extern int netmsg_receive_datagram(long handle, ref byte buffer, int count);
        [DllImport(Library)] private static extern int netmsg_error(long handle, ref byte buffer, int count);
        [DllImport(Library)] private static extern void netmsg_close(long handle);
    }
}
#endif
