using System;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Threading;
using System.Threading.Tasks;
using Netmsg;
using static Check;

/// <summary>What must hold over every transport. The arguments are the URL of the game in servers.rs, and its root certificate.</summary>
static class TransportChecks
{
    static string Url => Program.Arguments[0];

    public static void SmallAndLargeMessagesComeBackInOrderOnThePollingThread()
    {
        using (Player player = Join(Url))
        {
            Thread polling = Thread.CurrentThread;
            player.Set.Received += message => Equal(polling, Thread.CurrentThread);
            string[] texts = Enumerable.Range(0, 600).Select(i => i + new string('好', i % 300 == 7 ? 300000 : i)).ToArray();
            foreach (string text in texts) player.Say(text);
            player.Expect(texts);
        }
    }

    public static void ACleanCloseLosesNothingWhileTheServerIsSending()
    {
        using (Player watcher = Join(Url))
        {
            watcher.Say("watch");
            watcher.Expect("watch");
            foreach (bool waitsToConnect in new[] { true, false })
            {
                Player player = waitsToConnect ? Join(Url) : new Player(Url, Program.Arguments[1]);
                for (ushort i = 0; i < 3000; i++) True(player.Client.Send(new Exact { value = i }));
                player.Client.Disconnect();
                watcher.Expect("3000 Closed");
                True(player.Client.DisconnectAndWait());
            }
        }
    }

    public static void AKickBringsItsReasonAndNoReconnect()
    {
        using (Player player = Join(Url))
        {
            player.Client.Reconnect = new NetReconnect();
            player.Say("kick");
            player.Expect("kicked: asked for it", "ClosedByServer");
            Equal(ClientState.Disconnected, player.Client.State);
        }
    }

    public static void RepliesComeOutOfOrderLateAndNever()
    {
        using (Player player = Join(Url))
        {
            Task<LoginReply> held = LogIn(player, "hold", Player.Long), prompt = LogIn(player, "prompt", Player.Long);
            Until(player.Client.Poll, () => held.IsCompleted);
            Equal("hold prompt", held.Result.name + " " + prompt.Result.name);

            held = LogIn(player, "hold", TimeSpan.FromMilliseconds(20));
            Until(player.Client.Poll, () => held.IsCompleted);
            True(held.Exception.InnerException is TimeoutException);
            prompt = LogIn(player, "prompt", Player.Long);
            player.Expect("unawaited hold");
            Equal("prompt", prompt.Result.name);
        }
    }

    public static void HeartbeatsGiveARoundTripTime()
    {
        using (Player player = Join(Url))
        {
            player.Client.Heartbeat = new Beat();
            player.Client.HeartbeatInterval = TimeSpan.FromMilliseconds(50);
            Until(player.Client.Poll, () => player.Client.RoundTripTime > TimeSpan.Zero);
        }
    }

    public static void AServerThatDiesInMidCallAndRestartsIsFoundAgain()
    {
        using (var relay = new Relay(Url))
        using (var player = new Player(relay.Url, Program.Arguments[1]))
        {
            player.Client.Reconnect = new NetReconnect { FirstDelay = TimeSpan.FromMilliseconds(10) };
            player.Expect("ConnectFailed");
            Equal(SocketError.ConnectionRefused, ((SocketException)player.LastError).SocketErrorCode);
            relay.Start();
            player.Expect("connected");

            // Only TLS and WebSocket can tell a bare end of stream from an orderly close.
            foreach (bool withReset in new[] { true, Url.StartsWith("tcp") })
            {
                Task<LoginReply> call = LogIn(player, "hold", Player.Long);
                player.Say("heard");
                player.Expect("heard");
                relay.Die(withReset);
                player.Expect("SocketFailed");
                Equal(DisconnectReason.SocketFailed, ((NetDisconnectedException)call.Exception.InnerException).Reason);
                relay.Start();
                player.Expect("connected");
            }
        }
    }

    public static void DeadAndRefusingAddressesDoNotHoldUpALiveOne()
    {
        if (!DeadAddress.IsPossible) return;
        using (var dead = new DeadAddress("127.0.0.2", new Uri(Url).Port))
        using (var client = new NetClient(new ServerMsg(), ClientMsg.Framing) { ConnectTimeout = TimeSpan.MaxValue })
        {
            Netmsg.Internal.Dns.First = new[] { dead.EndPoint.Address, IPAddress.Parse("127.0.0.3") };
            client.AddRootCertificate(Program.Arguments[1]);
            client.Connect(Url);
            Netmsg.Internal.Dns.First = new IPAddress[0];
            Until(client.Poll, () => client.State != ClientState.Connecting);
            Equal(ClientState.Connected, client.State);
        }
    }

    public static void AHandshakeThatStallsTimesOut()
    {
        if (Url.StartsWith("tcp")) return;
        using (var relay = new Relay(Url))
        using (var client = new NetClient(new ServerMsg(), ClientMsg.Framing) { ConnectTimeout = TimeSpan.FromMilliseconds(200) })
        {
            relay.Start();
            relay.Freeze();
            Exception cause = null;
            client.Disconnected += (reason, error) => cause = error;
            client.Connect(relay.Url);
            Until(client.Poll, () => cause != null);
            Equal(SocketError.TimedOut, ((SocketException)cause).SocketErrorCode);
        }
    }

    public static void AServerThatStopsReadingFillsTheQueue()
    {
        using (var relay = new Relay(Url))
        {
            relay.Start();
            Player player = Join(relay.Url);
            relay.Freeze();
            var message = new Text { text = new string('a', 50000) };
            player.Client.MaxQueuedBytes = 500000;
            Until(player.Client.Poll, () => !player.Client.Send(message));
            player.Expect("SendQueueFull");
        }
    }

    static Player Join(string url)
    {
        var player = new Player(url, Program.Arguments[1]);
        player.Expect("connected");
        return player;
    }

    static Task<LoginReply> LogIn(Player player, string token, TimeSpan timeout) => player.Client.Call(new Login { token = token }, timeout);
}

/// <summary>The argument is the URL of the foreign WebSocket server in servers.rs.</summary>
static class ForeignWebSocketChecks
{
    public static void MessagesAreOneStreamAndEachFrameIsSentAsOneMessage()
    {
        using (var player = new Player(Program.Arguments[0]))
        {
            player.Say("x");
            player.Say("yz");
            player.Expect("connected", "a", "b", "c", "9", "10", "BrokenStream");
            True(player.LastError.Message.Contains("text message"));
        }
    }
}
