namespace Netmsg
{
    /// <summary>The state of a <see cref="NetClient"/>.</summary>
    public enum ClientState
    {
        /// <summary>Before Connect, or after the connection has ended.</summary>
        Disconnected,
        /// <summary>Looking up the host, or waiting for its answer or its handshake.</summary>
        Connecting,
        /// <summary>Sending and receiving. A managed connection stays so while it resumes.</summary>
        Connected,
        /// <summary>Waiting for, or making, an attempt to reconnect. This occurs only if <see cref="NetClient.Reconnect"/> is set.</summary>
        Reconnecting,
    }
}
