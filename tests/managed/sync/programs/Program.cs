using System;
using System.Linq;
using System.Threading;
using Netmsg;
using Netmsg.Internal;
using static Check;

static class Program
{
    static string Chain => Environment.GetEnvironmentVariable("CHAIN");

    static void Main(string[] args)
    {
        if (args[0] == "patch") Patch();
        else if (args[0] == "garbage") MeasureGarbage(args[1], uint.Parse(args[2]));
        else if (args[0] == "slow") BeSlow(args[1]);
        else Watch(args[1], byte.Parse(args[2]), uint.Parse(args[3]));
    }

    /// <summary>Reads a sync frame in hex from each line, and prints its state's body or an error. An empty line begins a connection.</summary>
    static void Patch()
    {
        SyncedStates states = null;
        for (string line; (line = Console.ReadLine()) != null;)
        {
            if (line == "") states = new SyncedStates(ServerMsg.Framing, null);
            try
            {
                byte[] body = Bytes(line);
                var frame = new Frame(0, 0, body, 0, body.Length);
                Console.WriteLine(line == "" || states == null ? "skipped" : states.Expand(ref frame) ? Hex(frame.ToArray()) : "");
            }
            catch (NetException error)
            {
                states = null;
                Console.WriteLine("refused: " + error.Message);
            }
        }
    }

    /// <summary>Prints each state as a frame. Its handlers come late, change what they are given, and throw.</summary>
    static void Watch(string url, byte seat, uint lastTick)
    {
        var set = new ServerMsg { ReuseMessages = seat % 2 == 0 };
        var client = new NetClient(set, ClientMsg.Framing);
        int calls = 0, finished = 0;
        uint inputs = 0;
        Action<BaseMsg, uint> show = (message, tick) =>
        {
            Console.WriteLine(Hex(message.Writing()));
            if (tick == lastTick) finished++;
        };
        set.OnShapes += shapes =>
        {
            show(shapes, shapes.tick);
            shapes.state.ordered.tree.children.Reverse();
            if (++calls == 3)
            {
                set.OnViewed += viewed =>
                {
                    show(viewed, viewed.tick);
                    foreach (Entity entity in viewed.entities.Values) entity.health++;
                    viewed.entities.Remove(viewed.entities.Keys.FirstOrDefault());
                };
            }
            if (calls % 7 == 0) throw new OperationCanceledException();
        };
        client.Connected += () => client.Send(new Join { seat = seat });
        client.AddRootCertificate(Chain);
        client.AddTransport("shuffled", text => new ShuffledDatagrams(new NativeTransport(text.Replace("shuffled", "https"), Chain)));
        for (client.Connect(url.Split(' ')); finished < 2 && client.State != ClientState.Disconnected; Thread.Sleep(2))
        {
            client.SendUnreliable(new Ask { number = ++inputs });
            try { client.Poll(); }
            catch (OperationCanceledException) { }
        }
        client.DisconnectAndWait();
    }

    /// <summary>Asks for each state in turn, and prints how many bytes were allocated for it.</summary>
    static void MeasureGarbage(string url, uint ticks)
    {
        var set = new ServerMsg { ReuseMessages = true };
        var client = new NetClient(set, ClientMsg.Framing);
        var join = new Join();
        var input = new Ask();
        client.AddRootCertificate(Chain);
        var garbage = new long[ticks];
        int seen = 0;
        set.OnViewed += viewed => seen++;
        client.Connect(url);
        for (int tick = 0; tick < ticks; tick++)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            input.number = (uint)tick;
            if (url.StartsWith("https", StringComparison.Ordinal)) client.SendUnreliable(input);
            for (client.Send(join); seen == tick; client.Poll()) Thread.Yield();
            garbage[tick] = GC.GetAllocatedBytesForCurrentThread() - before;
        }
        Console.WriteLine(string.Join("\n", garbage));
        client.DisconnectAndWait();
    }

    /// <summary>Prints the tick of each state, up to tick 0. The first takes a while.</summary>
    static void BeSlow(string url)
    {
        var set = new ServerMsg();
        var client = new NetClient(set, ClientMsg.Framing);
        uint? last = null;
        set.OnViewed += viewed =>
        {
            if (last == null && client.Send(new Join())) client.Flush();
            if (last == null) Thread.Sleep(3000);
            Console.WriteLine(last = viewed.tick);
        };
        for (client.Connect(url); last != 0; Thread.Sleep(2)) client.Poll();
        client.DisconnectAndWait();
    }
}
