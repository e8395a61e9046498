using System;
using System.Collections.Generic;
using System.Linq;
using Netmsg;
using Netmsg.Internal;

/// <summary>A client whose clock, threads and network are simulated. Times are in seconds.</summary>
sealed class Simulation : IPlatform
{
    /// <summary>The time between two polls, and between two steps of a background thread.</summary>
    public const double Tick = 0.02;

    readonly List<Func<bool>> threads = new List<Func<bool>>();
    readonly List<string> events = new List<string>();

    public readonly ServerMsg Set = new ServerMsg();
    public readonly NetClient Client;
    public readonly List<MemoryTransport> Transports = new List<MemoryTransport>();
    public Random Random = new Random(1);

    /// <summary>Sets up each new transport.</summary>
    public Action<MemoryTransport> Prepare;

    /// <summary>What the server does in each tick.</summary>
    public Action Server;

    public Simulation()
    {
        Client = new NetClient(Set, ClientMsg.Framing, this);
        Client.Connected += () => Log("connected");
        Client.Disconnected += (reason, error) => Log(reason.ToString());
        Client.Reconnecting += (attempt, delay) => Log("attempt " + attempt);
        Set.Received += message => Log((message as Text)?.text ?? message.GetType().Name);
    }

    public TimeSpan Now { get; private set; } = TimeSpan.FromHours(1);

    /// <summary>The latest connection.</summary>
    public MemoryTransport Wire => Transports.Last();

    public int Threads => threads.Count;

    public static TimeSpan Seconds(double seconds) => TimeSpan.FromMilliseconds(Math.Round(seconds * 1000));

    public static Text Say(object text) => new Text { text = text.ToString() };

    public static Simulation Connected(Action<MemoryTransport> prepare = null)
    {
        var sim = new Simulation { Prepare = prepare };
        sim.Client.Connect("game.test", 1);
        sim.Client.Poll();
        sim.Expect("connected");
        return sim;
    }

    public void Log(string line) => events.Add(line);

    /// <summary>Checks, and forgets, the events and messages since the last check.</summary>
    public void Expect(string expected)
    {
        Check.Equal(expected, string.Join(", ", events));
        events.Clear();
    }

    /// <summary>The game polls once in each tick.</summary>
    public void Run(double seconds)
    {
        for (double left = seconds; left > Tick / 2; left -= Tick)
        {
            Stall(Tick);
            Client.Poll();
        }
    }

    /// <summary>The game does not poll, but other threads and the server run.</summary>
    public void Stall(double seconds)
    {
        for (double left = seconds; left > Tick / 2; left -= Tick)
        {
            Now += Seconds(Tick);
            Server?.Invoke();
            threads.RemoveAll(step => !step());
        }
    }

    /// <summary>Nothing runs, as when a phone pauses the app.</summary>
    public void Freeze(double seconds) => Now += Seconds(seconds);

    double IPlatform.NextRandom() => Random.NextDouble();

    void IPlatform.Sleep(TimeSpan time) => Stall(Tick);

    ITransport IPlatform.CreateTransport(ServerUrl url, TransportOptions options)
    {
        Transports.Add(new MemoryTransport());
        Prepare?.Invoke(Wire);
        return Wire;
    }

    bool IPlatform.TryRepeat(TimeSpan interval, Func<bool> step, bool delaysExit)
    {
        threads.Add(step);
        return true;
    }
}
