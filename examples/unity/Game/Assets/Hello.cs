using Netmsg;
using UnityEngine;

public class Hello : MonoBehaviour
{
    public string url = "tcp://127.0.0.1:7777";

    private NetClient client;

    private void OnEnable()
    {
        var incoming = new ServerMsg();
        incoming.OnPlayerMsg += msg => Debug.Log(msg.data.name + " is level " + msg.data.lev);

        client = new NetClient(incoming, ClientMsg.Framing);
        client.Connected += () => client.Send(new PlayerMsg { playerID = 1, data = { name = "Alice", lev = 3 } });
        client.Disconnected += (reason, error) => Debug.Log("Disconnected: " + reason);
        client.Connect(url);
    }

    private void Update() => client.Poll();

    private void OnDisable() => client.Dispose();
}
