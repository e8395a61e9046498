using Netmsg;
using UnityEngine;

public class Hello : MonoBehaviour
{
    public string host = "127.0.0.1";
    public int port = 8080;

    private NetClient client;

    private void OnEnable()
    {
        var incoming = new ServerMsg();
        incoming.OnPlayerMsg += msg => Debug.Log(msg.data.name + " is level " + msg.data.lev);

        client = new NetClient(incoming, ClientMsg.Framing) { Heartbeat = new HeartMsg() };
        client.Disconnected += (reason, error) => Debug.Log("Disconnected: " + reason);
        client.Connect(host, port);
        client.Send(new PlayerMsg { playerID = 1, data = { name = "Alice", lev = 3 } });
    }

    private void Update() => client.Poll();

    private void OnDisable() => client.Dispose();
}
