// A console client that chases gems, and prints who comes and what it scores. README.md shows how to build it.
//
//     mono client.exe Sharp main tcp://127.0.0.1:7777
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using Netmsg;

sealed class Client
{
    readonly NetClient client;
    readonly List<uint> arrivals = new List<uint>();
    DeltaDecoder<World> decoder;
    uint me;
    int score;
    bool refused;

    static int Main(string[] args)
    {
        string name = args.ElementAtOrDefault(0) ?? "Sharp";
        string room = args.ElementAtOrDefault(1) ?? "main";
        new Client(name, room).Play(args.ElementAtOrDefault(2) ?? "tcp://127.0.0.1:7777");
        return 1;
    }

    Client(string name, string room)
    {
        var incoming = new ServerMsg { ReuseMessages = true };
        incoming.OnSnapshot += OnSnapshot;
        client = new NetClient(incoming, ClientMsg.Framing)
        {
            Heartbeat = new Heartbeat(),
            Reconnect = new NetReconnect(),
        };
        client.Connected += () => LogIn(name, room);
        client.Disconnected += (reason, cause) => Console.WriteLine($"disconnected: {reason} {cause?.Message}");
    }

    // Plays until the server refuses the login. In Unity, Update would call Poll.
    void Play(string url)
    {
        while (!refused)
        {
            // Over TCP a restart of the server looks like a kick, after which Reconnect does nothing.
            if (client.State == ClientState.Disconnected)
            {
                Thread.Sleep(500);
                client.Connect(url);
            }
            client.Poll();
            Thread.Sleep(16);
        }
        client.Dispose();
    }

    async void LogIn(string name, string room)
    {
        decoder = new DeltaDecoder<World>();
        try
        {
            LoginReply reply = await client.Call(new Login { name = name, room = room }, TimeSpan.FromSeconds(10));
            refused = !reply.player.IsOk;
            if (!refused) me = reply.player.Value;
            Console.WriteLine(refused ? $"refused: {reply.player.Error}" : $"playing in {room}");
        }
        catch (NetException error)
        {
            refused = true; // The name or the room is too long to send.
            Console.WriteLine($"cannot log in: {error.Message}");
        }
        catch (Exception error) when (error is TimeoutException || error is NetDisconnectedException)
        {
            // Play connects again, unless the client is doing so already.
            if (client.State == ClientState.Connected) client.Disconnect();
        }
    }

    void OnSnapshot(Snapshot snapshot)
    {
        World world = decoder.Apply(snapshot.world);
        decoder.GetAddedKeys(world.players, arrivals);
        foreach (uint id in arrivals) Console.WriteLine($"{world.players[id].name} is here");

        Player player;
        if (!world.players.TryGetValue(me, out player)) return;
        string ping = client.RoundTripTime?.TotalMilliseconds.ToString("0 ms") ?? "not yet known";
        if (player.score != score) Console.WriteLine($"score {player.score}, ping {ping}");
        score = player.score;

        Vector2 gem = world.gems.OrderBy(place => Distance(place, player.position)).First();
        float distance = Math.Max(Distance(gem, player.position), 0.01f);
        var heading = new Vector2((gem.x - player.position.x) / distance, (gem.y - player.position.y) / distance);
        client.Send(new Steer { heading = heading });
    }

    static float Distance(Vector2 a, Vector2 b) => (float)Math.Sqrt(Math.Pow(a.x - b.x, 2) + Math.Pow(a.y - b.y, 2));
}
