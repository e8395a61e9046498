namespace Netmsg
{
    using System;

    /// <summary>
    /// A reliable, ordered stream of bytes to one server, for <see cref="NetClient.AddTransport"/>. The client adds the
    /// timeouts, and makes a new transport for each attempt. No method may block. They are called one at a time, but
    /// also from a background thread, which keeps the connection alive while the game does not poll.
    /// </summary>
    public interface INetTransport : IDisposable
    {
        /// <summary>Starts or continues connecting. Returns true once connected, and throws if connecting failed.</summary>
        bool PollConnect();

        /// <summary>Returns how many of the bytes it accepted, which is 0 while it has no room. Throws if the stream has failed.</summary>
        int Send(byte[] bytes, int offset, int count);

        /// <summary>
        /// Returns how many bytes it read: 0 if none are waiting, and -1 once the server has ended the stream in order.
        /// Throws if the stream has failed.
        /// </summary>
        int Receive(byte[] bytes, int offset, int count);

        /// <summary>Tells the server that nothing follows what was sent. It is called until it returns true. Receiving goes on.</summary>
        bool PollShutdown();
    }

    /// <summary>
    /// A transport whose link also has datagrams, as a WebTransport session does. They may be lost, come twice or
    /// overtake each other. Only a managed protocol uses them.
    /// </summary>
    public interface INetDatagramTransport : INetTransport
    {
        /// <summary>The longest datagram that can be sent now. Longer messages take the stream.</summary>
        int MaxDatagramLength { get; }

        /// <summary>Sends a datagram, or drops it.</summary>
        void SendDatagram(byte[] bytes, int offset, int count);

        /// <summary>Copies the next datagram to the start of the buffer, and returns its length, or 0 if none is waiting.</summary>
        int ReceiveDatagram(byte[] buffer);
    }
}
