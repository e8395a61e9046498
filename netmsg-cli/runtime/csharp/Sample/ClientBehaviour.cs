#if UNITY_5_3_OR_NEWER
using Netmsg;
using UnityEngine;

/// <summary>Keeps a connection while it is enabled. Derive from it, and give it your protocol.</summary>
public abstract class ClientBehaviour : MonoBehaviour
{
    public string host = "127.0.0.1";
    public int port = 8080;

    protected NetClient Client { get; private set; }

    /// <summary>Such as: new NetClient(new ServerMsg(), ClientMsg.Framing).</summary>
    protected abstract NetClient CreateClient();

    protected virtual void OnEnable()
    {
        Client = CreateClient();
        Client.FrameSkipped += error => Debug.LogWarning(error.Message);
        Client.Disconnected += (reason, error) => Debug.Log("Disconnected: " + reason + " " + error?.Message);
        Client.Connect(host, port);
    }

    protected virtual void Update() => Client.Poll();

    protected virtual void OnDisable() => Client.Dispose();
}
#endif
