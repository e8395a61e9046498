#if UNITY_5_3_OR_NEWER
using Netmsg;
using UnityEngine;

/// <summary>Keeps a connection while it is enabled. Derive from it, and give it your protocol.</summary>
public abstract class ClientBehaviour : MonoBehaviour
{
    /// <summary>A host name or address. Or a whole URL such as wss://example.com/game, which WebGL needs; the port is then ignored.</summary>
    public string host = "127.0.0.1";
    public int port = 8080;

    protected NetClient Client { get; private set; }

    /// <summary>Creates the client, for example: new NetClient(new ServerMsg(), ClientMsg.Framing).</summary>
    protected abstract NetClient CreateClient();

    protected virtual void OnEnable()
    {
        Client = CreateClient();
        Client.FrameSkipped += error => Debug.LogWarning(error.Message);
        Client.Disconnected += (reason, error) => Debug.Log("Disconnected: " + reason + " " + error?.Message);
        if (host.Contains("://")) Client.Connect(host);
        else Client.Connect(host, port);
    }

    protected virtual void Update() => Client.Poll();

    protected virtual void OnDisable() => Client.Dispose();
}
#endif
