using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Netmsg;
using static Check;

/// <summary>The C# half of deltas.rs. Each line of input is the body of a message, in hex.</summary>
static class Deltas
{
    /// <summary>Applies each Update, and prints the state or the error. An empty line starts a new decoder.</summary>
    public static void Follow(string maxDepth, string maxMemory)
    {
        var limits = new NetLimits(int.Parse(maxDepth), int.Parse(maxMemory));
        var decoder = new DeltaDecoder<State>(limits);
        var update = new Update();
        foreach (string line in InputLines())
        {
            if (line == "") decoder = new DeltaDecoder<State>(limits);
            else Print(() => decoder.Apply(ReadInto(update, line).state));
        }
    }

    /// <summary>As <see cref="Follow"/>, for states that are not structs.</summary>
    public static void FollowOdd()
    {
        var bytes = new DeltaDecoder<List<byte>>();
        var grid = new DeltaDecoder<Dictionary<List<byte>, uint>>();
        var flag = new DeltaDecoder<bool?>();
        var small = new DeltaDecoder<SmallSized>();
        foreach (string line in InputLines())
        {
            OddUpdate update = ReadInto(new OddUpdate(), line).Copy();
            Print(() => new OddState { bytes = bytes.Apply(update.bytes), grid = grid.Apply(update.grid), flag = flag.Apply(update.flag), small = small.Apply(update.small) });
        }
    }

    /// <summary>
    /// Applies each Snapshot, and keeps the last three states as a game that interpolates would. Prints
    /// the garbage of applying and of copying, the keys that came and went, and the oldest state's tick.
    /// </summary>
    public static void Interpolate()
    {
        // Mono allocates when it first compiles a method, so another decoder runs all the code first.
        List<string> lines = InputLines().ToList();
        Interpolate(lines, TextWriter.Null);
        Interpolate(lines, Console.Out);
    }

    static void Interpolate(List<string> lines, TextWriter output)
    {
        var decoder = new DeltaDecoder<World>();
        var snapshot = new Snapshot();
        World[] history = { new World(), new World(), new World() };
        List<uint> added = new List<uint>(4096), removed = new List<uint>(4096);
        var known = new Dictionary<uint, Entity>();
        World world = null;
        int tick = 0;
        foreach (string line in lines)
        {
            ReadInto(snapshot, line);
            long applying = Garbage(() =>
            {
                world = decoder.Apply(snapshot.world);
                decoder.GetAddedKeys(world.entities, added);
                decoder.GetRemovedKeys(world.entities, removed);
            });
            long copying = Garbage(() => history[tick++ % 3].CopyFrom(world));
            output.WriteLine($"{applying}|{copying}|{string.Join(", ", added)}|{string.Join(", ", removed)}|{history[tick % 3].tick}");

            // An entity is the same object for as long as its key stays.
            removed.ForEach(key => known.Remove(key));
            added.ForEach(key => known.Add(key, world.entities[key]));
            True(known.Count == world.entities.Count && known.All(entry => world.entities[entry.Key] == entry.Value));
        }
    }

    /// <summary>Follows the arena until the server closes, and prints the last state.</summary>
    public static void Play(string port)
    {
        var incoming = new ArenaMsg { ReuseMessages = true };
        var decoder = new DeltaDecoder<World>();
        World world = null;
        incoming.OnSnapshot += snapshot => world = decoder.Apply(snapshot.world);
        using (var client = new NetClient(incoming, ArenaMsg.Framing))
        {
            DisconnectReason? end = null;
            client.Disconnected += (reason, error) => end = reason;
            client.Connect("127.0.0.1", int.Parse(port));
            Until(client.Poll, () => end != null);
            Equal(DisconnectReason.ClosedByServer, end);
        }
        Print(() => world);
    }

    static readonly NetReader Reader = new NetReader();

    static T ReadInto<T>(T message, string hex) where T : BaseMsg
    {
        byte[] bytes = Bytes(hex);
        Reader.ReadBody(message, bytes, 0, bytes.Length);
        return message;
    }

    static void Print(Func<BaseData> apply)
    {
        BaseData state;
        try
        {
            state = apply();
        }
        catch (NetException error)
        {
            Console.WriteLine(error.Kind + ": " + error.Message);
            return;
        }
        Console.WriteLine(Hex(state.Writing()));
    }
}
