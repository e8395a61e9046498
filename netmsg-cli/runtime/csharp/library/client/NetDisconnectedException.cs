namespace Netmsg
{
    using System;

    /// <summary>A call failed because the connection ended before the reply came, or because there was no connection.</summary>
    public sealed class NetDisconnectedException : Exception
    {
        internal NetDisconnectedException(DisconnectReason? reason, Exception cause)
            : base(reason == null ? "the request was not sent, because the client is not connected" : "the connection ended before the reply came: " + reason, cause)
        {
            Reason = reason;
        }

        /// <summary>Why the connection ended, or null if the request was not sent for lack of a connection.</summary>
        public DisconnectReason? Reason { get; }
    }
}
