using System;
using System.Diagnostics;
using System.Threading;
using Netmsg;

/// <summary>A client with default settings, over real sockets. player.ts is the same in TypeScript.</summary>
static class Player
{
    /// <summary>
    /// Logs in on each Connected, sends numbered items, and checks their echoes. It prints its events, and ends
    /// when all have come back or it no longer reconnects. After the first echo, Poll stops for a while.
    /// </summary>
    public static void Play(string url, uint count, int stallSeconds)
    {
        var set = new ServerMsg();
        var client = new NetClient(set, ClientMsg.Framing);
        client.AddRootCertificate(Environment.GetEnvironmentVariable("CHAIN"));
        uint sent = 0, echoed = 0;
        set.OnItem += item =>
        {
            if (item.number != echoed++) throw new Exception("item " + item.number + " is out of order");
        };
        client.Connected += () =>
        {
            Console.WriteLine("connected");
            sent = echoed = 0;
            client.Send(new Login());
        };
        client.Disconnected += (reason, error) => Console.WriteLine(reason + (reason == DisconnectReason.Incompatible ? ": " + error.Message : ""));
        client.Connect(url.Split(' '));
        while (client.State != ClientState.Disconnected && echoed < count)
        {
            // While it reconnects, these must be refused.
            if (client.State != ClientState.Connecting && sent < count && client.Send(new Item { number = sent, filler = new string('x', sent % 100 == 99 ? 50000 : 9) })) sent++;
            client.Poll();
            Thread.Sleep(echoed > 0 && stallSeconds > 0 ? stallSeconds * 1000 : 5);
            if (echoed > 0) stallSeconds = 0;
        }
        if (echoed > 0 && client.State == ClientState.Connected && client.RoundTripTime == null) throw new Exception("no round trip");
        client.DisconnectAndWait();
    }

    /// <summary>Prints how many bytes are allocated in 3 s of echoes, which include pings in both directions.</summary>
    public static void MeasureGarbage(string url)
    {
        var set = new ServerMsg { ReuseMessages = true };
        var client = new NetClient(set, ClientMsg.Framing);
        var ask = new Ask();
        long answers = 0, before = 0;
        set.OnAnswer += answer => answers++;
        client.Connect(url);
        // This burst grows the buffer of unacknowledged messages past 64 KiB. Otherwise that happens at a time that depends on the machine's speed.
        const int Burst = 6000;
        for (int i = 0; i < Burst; i++) client.Send(ask);
        var clock = Stopwatch.StartNew();
        for (long asked = Burst; answers < Burst + 5000 || clock.Elapsed.TotalSeconds < 3; client.Poll())
        {
            if (before == 0 && answers >= Burst + 4000)
            {
                before = GC.GetAllocatedBytesForCurrentThread();
                clock.Restart();
            }
            if (asked == answers && client.Send(ask)) asked++;
            Thread.Yield();
        }
        Console.WriteLine(GC.GetAllocatedBytesForCurrentThread() - before);
        client.DisconnectAndWait();
    }
}
