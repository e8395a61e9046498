#if UNITY_WEBGL && !UNITY_EDITOR
namespace Netmsg.Internal
{
    using System;
    using System.IO;
    using System.Runtime.InteropServices;
    using System.Text;

    /// <summary>The browser's WebSocket, in a WebGL build. The other half is NetWebSocket.jslib, which documents each import.</summary>
    internal sealed class BrowserTransport : ITransport
    {
        // The most bytes that may wait for Poll. A browser cannot stop reading a WebSocket, so there must be a limit.
        private const int MaxInboxBytes = 64 << 20;

        private readonly Uri url;
        private readonly StandInFrames standIn;
        private int handle;

        public BrowserTransport(Uri url, StandInFrames standIn)
        {
            this.url = url;
            this.standIn = standIn;
        }

        // The same numbers as in NetWebSocket.jslib.
        private enum Status { Connecting, Forbidden, Unreachable, Open, Closed, Lost, GotText, Overflowed }

        public bool SendsMessages => true;

        // After a long frame, the browser may run Update again before it delivers the messages that came meanwhile.
        public TimeSpan ReceiveLag => TimeSpan.FromMilliseconds(200);

        public int UnsentBytes => handle == 0 ? 0 : NetmsgSocketUnsent(handle);

        public int? CloseCode => NetmsgSocketCloseCode(handle);

        public bool PollConnect(TimeSpan elapsed)
        {
            if (handle == 0)
            {
                byte[] text = Encoding.UTF8.GetBytes(url.AbsoluteUri);
                handle = NetmsgSocketOpen(text, text.Length, MaxInboxBytes);
                if (standIn != null) NetmsgSocketStandIn(handle, standIn.Ping, standIn.Ping.Length, standIn.Pong, standIn.Pong.Length, standIn.Goodbye, standIn.Goodbye.Length);
            }
            switch ((Status)NetmsgSocketStatus(handle))
            {
                case Status.Connecting:
                    return false;
                case Status.Forbidden:
                    throw new IOException("the browser forbids a WebSocket to " + url.Authority + ": a page that was loaded over https must use wss://");
                case Status.Unreachable:
                    throw new IOException("the browser could not connect to " + url.Authority
                        + ": the server is down or refused, or its certificate is not trusted. Only the browser's console tells which");
                default:
                    return true;
            }
        }

        public int Send(byte[] bytes, int offset, int count)
        {
            NetmsgSocketSend(handle, bytes, offset, count);
            return count;
        }

        public int Receive(byte[] bytes, int offset, int count)
        {
            int received = NetmsgSocketReceive(handle, bytes, offset, count);
            if (received > 0) return received;
            switch ((Status)NetmsgSocketStatus(handle))
            {
                case Status.Open: return 0;
                case Status.Closed: return -1;
                case Status.GotText: throw new InvalidDataException("the server sent a text message, and netmsg reads only binary ones");
                case Status.Overflowed: throw new IOException("more than " + MaxInboxBytes + " received bytes were waiting for Poll");
                default: throw new IOException("the WebSocket was lost without a close message");
            }
        }

        public bool PollShutdown()
        {
            NetmsgSocketShutdown(handle);
            return true;
        }

        public void Dispose()
        {
            if (handle != 0) NetmsgSocketRelease(handle);
            handle = 0;
        }

        [DllImport("__Internal")] private static extern int NetmsgSocketOpen(byte[] url, int length, int maxInboxBytes);
        [DllImport("__Internal")] private static extern void NetmsgSocketStandIn(int handle, byte[] ping, int pingLength, byte[] pong, int pongLength, byte[] goodbye, int goodbyeLength);
        [DllImport("__Internal")] private static extern int NetmsgSocketStatus(int handle);
        [DllImport("__Internal")] private static extern int NetmsgSocketCloseCode(int handle);
        [DllImport("__Internal")] private static extern int NetmsgSocketUnsent(int handle);
        [DllImport("__Internal")] private static extern void NetmsgSocketSend(int handle, byte[] bytes, int offset, int count);
        [DllImport("__Internal")] private static extern int NetmsgSocketReceive(int handle, byte[] bytes, int offset, int count);
        [DllImport("__Internal")] private static extern void NetmsgSocketShutdown(int handle);
        [DllImport("__Internal")] private static extern void NetmsgSocketRelease(int handle);
    }
}
#endif
