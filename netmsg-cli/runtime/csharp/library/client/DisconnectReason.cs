namespace Netmsg
{
    /// <summary>Why a connection ended. Later releases may add reasons.</summary>
    public enum DisconnectReason
    {
        /// <summary>The game called Disconnect.</summary>
        Requested,
        /// <summary>The host is unknown, refused, did not answer in time, or failed the TLS or WebSocket handshake.</summary>
        ConnectFailed,
        /// <summary>The server closed the connection normally, between two frames. Over WebSocket, <see cref="NetClient.CloseCode"/> says why.</summary>
        ClosedByServer,
        /// <summary>The connection was reset, the socket failed, or TLS or WebSocket ended without its close message.</summary>
        SocketFailed,
        /// <summary>A header was invalid, the stream ended inside a frame, or a WebSocket message was text.</summary>
        BrokenStream,
        /// <summary>No whole frame came within the idle timeout, or the server accepted no bytes within the stall timeout.</summary>
        TimedOut,
        /// <summary>The server did not read what was sent, and the queue passed its limit.</summary>
        SendQueueFull,

        // The rest are the reasons that the server of a managed protocol gives.

        /// <summary>The game disconnected the client.</summary>
        Kicked,
        /// <summary>The server is shutting down.</summary>
        Shutdown,
        /// <summary>The server does not serve this version of the protocol. The exception names both versions.</summary>
        Incompatible,
        /// <summary>The server has no slot or no memory for the client.</summary>
        Full,
        /// <summary>The server's accept_if turned the client away.</summary>
        Refused,
        /// <summary>The client read too slowly for what the game sent it.</summary>
        SlowReader,
        /// <summary>The client was silent for too long.</summary>
        Idle,
        /// <summary>The client tried to resume, but the server has restarted, or the resume window has passed.</summary>
        Expired,
        /// <summary>The client sent a bad header, or broke a rule of control frames.</summary>
        ProtocolError,
    }
}
