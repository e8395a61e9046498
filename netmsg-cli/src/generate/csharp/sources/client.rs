//! The files of the client, its transports and the LAN browser.

use super::Sources;

pub const CLIENT: Sources = sources!("Netmsg":
    "ClientState.cs",
    "Connector.cs",
    "LanBrowser.cs",
    "LanHost.cs",
    "LanHostList.cs",
    "LanResponse.cs",
    "MessageSet.cs",
    "NetClient.cs",
    "SendQueue.cs",
    "Splitter.cs",
);

pub const SAMPLE: Sources = sources!("Sample": "ClientBehaviour.cs");
