namespace Netmsg
{
    /// <summary>Where a <see cref="NetClient"/> stands.</summary>
    public enum ClientState
    {
        /// <summary>Before Connect, or after the connection has ended.</summary>
        Disconnected,
        /// <summary>Looking the host up, or waiting for its answer.</summary>
        Connecting,
        /// <summary>Sending and receiving.</summary>
        Connected,
    }

    /// <summary>Why a connection ended. Later releases may add reasons.</summary>
    public enum DisconnectReason
    {
        /// <summary>The game called Disconnect.</summary>
        Requested,
        /// <summary>The host is unknown, refused, or did not answer in time.</summary>
        ConnectFailed,
        /// <summary>The server closed the connection between two frames.</summary>
        ClosedByServer,
        /// <summary>The connection was reset, or the socket failed.</summary>
        SocketFailed,
        /// <summary>A header was invalid, or the stream ended inside a frame.</summary>
        BrokenStream,
        /// <summary>No whole frame came within the idle timeout.</summary>
        TimedOut,
        /// <summary>The server did not read what was sent, and the queue passed its limit.</summary>
        SendQueueFull,
    }
}
