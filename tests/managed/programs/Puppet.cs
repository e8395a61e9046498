using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using Netmsg;
using Netmsg.Internal;

/// <summary>
/// A client whose clock, threads and sockets the test controls. It reads: connect, send, call, close; open, data, end and
/// fail for a link; and poll or stall, which let time pass. It writes its events, and dial, write, end and drop for a link.
/// </summary>
sealed class Puppet : IPlatform
{
    readonly StringBuilder output = new StringBuilder();
    readonly List<Link> links = new List<Link>();
    readonly List<Func<bool>> threads = new List<Func<bool>>();
    readonly Random random = new Random(1);
    NetClient client;
    bool hasThreads;

    public TimeSpan Now { get; private set; } = TimeSpan.FromHours(1);

    public void Run()
    {
        for (string line; (line = Console.ReadLine()) != null;) Obey(line.Split(' '));
    }

    void Obey(string[] words)
    {
        int number;
        int.TryParse(words[words.Length > 1 ? 1 : 0], out number);
        switch (words[0])
        {
            case "connect": Connect(words[1] == "threads"); break;
            case "send": client.Send(new Item { number = (uint)number, filler = new string('x', int.Parse(words[2])) }); break;
            case "call": Call((uint)number); break;
            case "close": client.Disconnect(); break;
            case "open": links[number].IsOpen = true; break;
            case "data": links[number].Input.Add(Check.Bytes(words[2]), words[2].Length / 2); break;
            case "end": links[number].HasEnded = true; break;
            case "fail": links[number].HasFailed = true; break;
            default: Advance(number, words[0] == "poll"); break;
        }
    }

    void Connect(bool withThreads)
    {
        hasThreads = withThreads;
        links.Clear();
        threads.Clear();
        var set = new ServerMsg();
        set.OnItem += item => Say("item " + item.number);
        set.OnLatest += latest => Say("latest " + latest.number);
        client = new NetClient(set, ClientMsg.Framing, this) { Reconnect = null };
        client.Connected += () => Say("connected");
        client.Disconnected += (reason, error) => Say("disconnected " + reason);
        client.Connect("game.test", 1);
    }

    async void Call(uint number)
    {
        try
        {
            Say("answer " + (await client.Call(new Ask { number = number }, TimeSpan.FromHours(1))).number);
        }
        catch (NetDisconnectedException)
        {
            Say("failed " + number);
        }
    }

    void Advance(int milliseconds, bool polls)
    {
        Now += TimeSpan.FromMilliseconds(milliseconds);
        threads.RemoveAll(step => !step());
        if (polls) client.Poll();
        Say("done");
        Console.Write(output);
        output.Clear();
    }

    void Say(string line) => output.Append(line).Append('\n');

    double IPlatform.NextRandom() => random.NextDouble();

    void IPlatform.Sleep(TimeSpan time) => throw new NotSupportedException();

    bool IPlatform.TryRepeat(TimeSpan interval, Func<bool> step, bool delaysExit)
    {
        if (hasThreads) threads.Add(step);
        return hasThreads;
    }

    ITransport IPlatform.CreateTransport(ServerUrl url, TransportOptions options)
    {
        Say("dial " + links.Count);
        links.Add(new Link(this, links.Count));
        return links[links.Count - 1];
    }

    /// <summary>With threads it takes only a part of each write, as a socket may. Without, it takes all, as a browser does.</summary>
    sealed class Link : ITransport
    {
        public readonly ByteQueue Input = new ByteQueue();
        public bool IsOpen, HasEnded, HasFailed;
        readonly Puppet puppet;
        readonly int number;

        public Link(Puppet puppet, int number)
        {
            this.puppet = puppet;
            this.number = number;
        }

        public bool SendsMessages => false;

        public TimeSpan ReceiveLag => TimeSpan.Zero;

        public int UnsentBytes => 0;

        public int? CloseCode => null;

        public bool PollConnect(TimeSpan elapsed) => IsOpen || (HasFailed ? throw new IOException("refused") : false);

        public int Send(byte[] bytes, int offset, int count)
        {
            if (HasFailed) throw new IOException("reset");
            if (puppet.hasThreads && puppet.random.Next(4) == 0) count = puppet.random.Next(count);
            puppet.Say("write " + number + " " + Check.Hex(new ArraySegment<byte>(bytes, offset, count).ToArray()));
            return count;
        }

        public int Receive(byte[] bytes, int offset, int count)
        {
            if (Input.Length > 0) return Input.Take(bytes, offset, count);
            if (HasFailed) throw new IOException("reset");
            return HasEnded ? -1 : 0;
        }

        public bool PollShutdown()
        {
            puppet.Say("end " + number);
            return true;
        }

        public void Dispose() => puppet.Say("drop " + number);
    }
}
