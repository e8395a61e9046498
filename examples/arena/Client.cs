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
    readonly HashSet<uint> announced = new HashSet<uint>();
    uint me;
    int score;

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
        incoming.OnWorld += OnWorld;
        client = new NetClient(incoming, ClientMsg.Framing);
        client.Connected += () => LogIn(name, room);
        client.Disconnected += (reason, cause) => Console.WriteLine($"disconnected: {reason} {cause?.Message}");
    }

    // Plays until the server turns it away. The client reconnects by itself. In Unity, Update would call Poll.
    void Play(string url)
    {
        client.Connect(url);
        while (client.State != ClientState.Disconnected)
        {
            client.Poll();
            Thread.Sleep(16);
        }
        client.Dispose();
    }

    async void LogIn(string name, string room)
    {
        announced.Clear();
        try
        {
            LoginReply reply = await client.Call(new Login { name = name, room = room }, TimeSpan.FromSeconds(10));
            Console.WriteLine(reply.player.IsOk ? $"playing in {room}" : $"refused: {reply.player.Error}");
            if (reply.player.IsOk) me = reply.player.Value;
            else client.Disconnect();
        }
        catch (Exception error) when (error is NetException || error is TimeoutException)
        {
            Console.WriteLine($"cannot log in: {error.Message}");
            client.Disconnect();
        }
        catch (NetDisconnectedException)
        {
            // The next connection logs in again.
        }
    }

    void OnWorld(World world)
    {
        foreach (var entry in world.players)
        {
            if (announced.Add(entry.Key)) Console.WriteLine($"{entry.Value.name} is here");
        }

        Player player;
        if (!world.players.TryGetValue(me, out player)) return;
        string ping = client.RoundTripTime?.TotalMilliseconds.ToString("0 ms") ?? "not yet known";
        if (player.score != score) Console.WriteLine($"score {player.score}, ping {ping}");
        score = player.score;

        Vector2 gem = world.gems.Values.Select(each => each.position).OrderBy(place => Distance(place, player.position)).First();
        float distance = Math.Max(Distance(gem, player.position), 0.01f);
        var heading = new Vector2((gem.x - player.position.x) / distance, (gem.y - player.position.y) / distance);
        client.Send(new Steer { heading = heading });
    }

    static float Distance(Vector2 a, Vector2 b) => (float)Math.Sqrt(Math.Pow(a.x - b.x, 2) + Math.Pow(a.y - b.y, 2));
}
