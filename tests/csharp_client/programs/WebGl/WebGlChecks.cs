using System;
using Netmsg;
using static Check;

/// <summary>The client as a WebGL build has it, over stand_in.c. webgl.rs checks what both print.</summary>
static class WebGlChecks
{
    static void Main()
    {
        Begin();
        var set = new ServerMsg();
        set.OnText += text => Console.WriteLine("got " + text.text);
        var client = new NetClient(set, ClientMsg.Framing) { Heartbeat = new Ping(), HeartbeatInterval = TimeSpan.MaxValue, BackgroundHeartbeat = true };
        client.Disconnected += (reason, error) => Console.WriteLine(reason + client.CloseCode?.ToString(" 0") + (error == null ? "" : ": " + error.Message));

        foreach (Action connect in new Action[] { () => client.Connect("game.test", 1), () => client.Connect("tcp://game.test:1"), () => client.Connect("tls://game.test:1") })
            True(Throws<PlatformNotSupportedException>(connect).Message.Contains("ws:// or wss://") && client.State == ClientState.Disconnected);

        foreach (int lastStatus in new[] { 1, 2, 4, 5, 6, 7 })
        {
            client.Connect("wss://game.test/" + lastStatus);
            client.Send(new Text { text = "x" });
            client.Send(new Text { text = "好" });
            Equal(20, client.QueuedBytes);
            Until(client.Poll, () => client.State == ClientState.Disconnected);
        }

        // With no thread to finish the close, the browser must be given everything at once, even while connecting.
        client.Connect("ws://game.test/?name=Al é&status=3");
        client.Send(new Ping());
        True(!client.DisconnectAndWait());
    }
}
