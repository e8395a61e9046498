namespace Netmsg.Internal
{
    using System;

    /// <summary>
    /// A stream of bytes to one server: TCP, TLS, a WebSocket, an <see cref="INetTransport"/>, or memory in tests. No method blocks.
    /// Timeouts, heartbeats and closing are built on top of it, once for all transports.
    /// </summary>
    internal interface ITransport : IDisposable
    {
        /// <summary>Whether each <see cref="Send"/> becomes one message, and so must be given exactly one frame.</summary>
        bool SendsMessages { get; }

        /// <summary>How long bytes that have reached this machine may take to show in <see cref="Receive"/>. Timeouts allow for it.</summary>
        TimeSpan ReceiveLag { get; }

        /// <summary>The bytes that <see cref="Send"/> has accepted, and that the operating system has not.</summary>
        int UnsentBytes { get; }

        /// <summary>The code in the server's WebSocket close message, or null for other streams. Ask after <see cref="Receive"/> has returned -1.</summary>
        int? CloseCode { get; }

        /// <summary>Starts or continues connecting. Returns true once connected, and throws if connecting failed.</summary>
        /// <param name="elapsed">How much of the connect timeout has been used.</param>
        bool PollConnect(TimeSpan elapsed);

        /// <summary>Returns how many bytes it accepted, which is 0 while it has no room. Throws if the stream has failed.</summary>
        int Send(byte[] bytes, int offset, int count);

        /// <summary>
        /// Returns how many bytes it read: 0 if none are waiting, and -1 once the server has closed the
        /// stream in order. Throws if the stream has failed, but only after returning all that arrived.
        /// </summary>
        int Receive(byte[] bytes, int offset, int count);

        /// <summary>Tells the server that nothing follows what was sent. Call it until it returns true. Receiving goes on.</summary>
        bool PollShutdown();
    }
}
