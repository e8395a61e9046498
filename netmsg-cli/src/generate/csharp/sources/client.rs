//! The files of the client, its transports and the LAN browser.

use super::Sources;

pub const CLIENT: Sources = sources!("Netmsg":
    "AsyncTransport.cs",
    "BrowserTransport.cs",
    "ByteQueue.cs",
    "CertificateCheck.cs",
    "ClientState.cs",
    "CloseCodeStream.cs",
    "Connection.cs",
    "Connector.cs",
    "INetTransport.cs",
    "LanBrowser.cs",
    "LanHost.cs",
    "LanHostList.cs",
    "LanResponse.cs",
    "MessageSet.cs",
    "NetClient.Polling.cs",
    "NetClient.Sending.cs",
    "NetClient.Settings.cs",
    "NetClient.cs",
    "NetReconnect.cs",
    "NetWebSocket.jslib",
    "OrderlyClose.cs",
    "PendingCalls.cs",
    "Platform.cs",
    "RootCertificates.cs",
    "RoundTripMeter.cs",
    "SendQueue.cs",
    "ServerUrl.cs",
    "Splitter.cs",
    "StallGuard.cs",
    "TcpTransport.cs",
    "Timeouts.cs",
    "TlsHandshake.cs",
    "TlsTransport.cs",
    "WebSocketHandshake.cs",
    "WebSocketTransport.cs",
);

pub const SAMPLE: Sources = sources!("Sample": "ClientBehaviour.cs");
