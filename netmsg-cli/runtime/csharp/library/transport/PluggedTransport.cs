namespace Netmsg.Internal
{
    using System;

    /// <summary>Adapts a public transport. That one is not used before it has connected, nor after it was disposed.</summary>
    internal sealed class PluggedTransport : ITransport
    {
        private readonly INetTransport inner;
        private bool isOpen, isShutDown, isDisposed;

        public PluggedTransport(INetTransport inner)
        {
            this.inner = inner;
        }

        public INetDatagramTransport Datagrams => inner as INetDatagramTransport;

        public bool SendsMessages => false;

        // It may read on another thread.
        public TimeSpan ReceiveLag => TimeSpan.FromMilliseconds(200);

        public int UnsentBytes => 0;

        public int? CloseCode => null;

        public bool PollConnect(TimeSpan elapsed) => isOpen = isOpen || inner.PollConnect();

        public int Send(byte[] bytes, int offset, int count) => isOpen ? inner.Send(bytes, offset, count) : 0;

        public int Receive(byte[] bytes, int offset, int count) => inner.Receive(bytes, offset, count);

        public bool PollShutdown() => isShutDown = isShutDown || isOpen && inner.PollShutdown();

        public void Dispose()
        {
            if (isDisposed) return;
            isDisposed = true;
            inner.Dispose();
        }
    }
}
