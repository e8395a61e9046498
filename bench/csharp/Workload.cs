using System;
using System.Linq;
using Netmsg;

/// <summary>A pool of seeded messages of one type, in both styles, and the four things that are timed.</summary>
sealed class Workload
{
    private const int Header = 8;

    private readonly BaseData[] byHand;
    private readonly BaseMsg[] generated;
    private readonly byte[][] frames;
    private readonly Func<BaseData> newByHand;
    private readonly BaseMsg reused;
    private readonly NetWriter writer = new NetWriter();
    private readonly NetReader reader = new NetReader();

    private Workload(int count, bool hasStrings, Func<BaseMsg> random, Func<BaseData> newByHand)
    {
        this.newByHand = newByHand;
        HasStrings = hasStrings;
        reused = random();
        generated = Enumerable.Range(0, count).Select(_ => random()).ToArray();
        frames = generated.Select(message => message.Writing()).ToArray();
        byHand = frames.Select(frame => ReadByHand(frame)).ToArray();
    }

    public string Name => reused.GetType().Name;

    public int Count => frames.Length;

    public bool HasStrings { get; }

    public static Workload[] All()
    {
        var random = new Random(1);
        Func<float> real = () => (float)random.NextDouble();
        Func<Vector3> position = () => new Vector3(real(), real(), real());
        Func<Quaternion> rotation = () => new Quaternion(real(), real(), real(), real());
        Func<int, int, string> text = (ascii, chinese) => new string(
            Enumerable.Range(0, ascii + chinese).Select(i => (char)(i < ascii ? 'a' + random.Next(26) : 0x4E00 + random.Next(3000))).ToArray());
        // Half ASCII, a quarter Chinese, a quarter mixed.
        Func<string> name = () => random.Next(2) == 0 ? text(random.Next(5, 19), 0) : random.Next(2) == 0 ? text(0, random.Next(2, 7)) : text(random.Next(2, 10), random.Next(1, 4));
        Func<Generated.Entity> entity = () => new Generated.Entity { id = random.Next(), position = position(), rotation = rotation(), hp = (short)random.Next(999), state = (byte)random.Next(9) };
        Func<Generated.Item> item = () => new Generated.Item { id = random.Next(), count = (short)random.Next(99), name = name(), bound = random.Next(2) == 0 };
        return new[]
        {
            new Workload(4096, false, () => new Generated.Move { id = random.Next(), position = position(), rotation = rotation(), tick = random.Next(), grounded = random.Next(2) == 0 }, () => new ByHand.Move()),
            new Workload(4096, true, () => new Generated.Player { id = random.Next(), data = { name = name(), atk = random.Next(), lev = random.Next() } }, () => new ByHand.Player()),
            new Workload(1024, true, () => new Generated.Chat { sender = random.Next(), text = text(4, random.Next(52, 79)) }, () => new ByHand.Chat()),
            new Workload(32, false, () => new Generated.Snapshot { tick = random.Next(), entities = Enumerable.Range(0, 256).Select(_ => entity()).ToList() }, () => new ByHand.Snapshot()),
            new Workload(128, true, () => new Generated.Inventory { items = Enumerable.Range(0, 50).Select(_ => item()).ToList() }, () => new ByHand.Inventory()),
        };
    }

    /// <summary>Whether both styles read each frame, and write the same bytes again.</summary>
    public bool Agrees()
    {
        return frames.Select((frame, i) =>
        {
            reader.ReadBody(reused, frame, Header, frame.Length - Header);
            writer.Clear();
            writer.Write(reused, Framing.IdLen);
            return writer.ToArray().SequenceEqual(frame) && byHand[i].Writing().SequenceEqual(frame);
        }).All(agrees => agrees);
    }

    public void WriteByHand()
    {
        foreach (BaseData message in byHand) message.Writing();
    }

    public void ReadByHand()
    {
        foreach (byte[] frame in frames) ReadByHand(frame);
    }

    public void WriteReusing()
    {
        foreach (BaseMsg message in generated)
        {
            writer.Clear();
            writer.Write(message, Framing.IdLen);
        }
    }

    public void ReadReusing()
    {
        foreach (byte[] frame in frames) reader.ReadBody(reused, frame, Header, frame.Length - Header);
    }

    private BaseData ReadByHand(byte[] frame)
    {
        BaseData message = newByHand();
        message.Reading(frame, Header);
        return message;
    }
}
