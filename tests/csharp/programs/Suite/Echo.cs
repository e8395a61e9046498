using System;
using System.Collections.Generic;
using Netmsg;

/// <summary>Reads a frame from each line, and prints it written again, or its error.</summary>
static class Echo
{
    public static void Run(string setName)
    {
        Framing framing = NewSet(setName).SetFraming;
        var writer = new NetWriter();
        MessageSet fresh = NewSet(setName), reusing = NewSet(setName);
        reusing.ReuseMessages = true;
        string answer = null;
        fresh.Received += message =>
        {
            answer = Check.Hex(message.Writing());
            Check.Equal(answer.Length / 2, message.GetBytesNum());
        };
        reusing.Received += message => writer.Write(message, framing);
        reusing.Received += new CopyWitness().Copy;
        fresh.UnknownReceived += frame =>
        {
            var copy = new NetWriter();
            copy.Write(frame, framing);
            answer = Check.Hex(copy.ToArray());
        };
        reusing.UnknownReceived += frame => writer.Write(frame, framing);

        var splitter = new Splitter(framing);
        for (string line; (line = Console.ReadLine()) != null; Console.WriteLine(answer))
        {
            byte[] bytes = Check.Bytes(line);
            splitter.Push(bytes, 0, bytes.Length);
            Frame frame;
            Check.True(splitter.TryNext(out frame));
            answer = Error(fresh, frame) ?? answer;
            // A message that has held others, and has failed half way, reads as a new one does.
            writer.Clear();
            Check.Equal(answer, Error(reusing, frame) ?? Check.Hex(writer.ToArray()));
        }
    }

    public static MessageSet NewSet(string name) => (MessageSet)Activator.CreateInstance(Type.GetType(name), new object[] { null });

    static string Error(MessageSet set, Frame frame)
    {
        try
        {
            set.Dispatch(frame);
            return null;
        }
        catch (NetException error)
        {
            return error.Kind + " in " + error.Message;
        }
    }
}

/// <summary>Copies each message, into a new one and into one that has held others.</summary>
class CopyWitness
{
    readonly Dictionary<Type, Copies> byType = new Dictionary<Type, Copies>();

    public void Copy(BaseMsg message)
    {
        if (!byType.TryGetValue(message.GetType(), out Copies copies))
            byType[message.GetType()] = copies = new Copies { Reused = (BaseMsg)((INetData)message).New() };
        // The message has been read into since it was copied, which must not have changed the copies.
        else copies.Verify();
        copies.Hex = Check.Hex(message.Writing());
        copies.Fresh = (BaseMsg)new Copier().Data(null, (INetData)message);
        copies.Copier.CopyInto((INetData)copies.Reused, (INetData)message);
        copies.Verify();
    }

    class Copies
    {
        public readonly Copier Copier = new Copier();
        public BaseMsg Fresh, Reused;
        public string Hex;

        public void Verify()
        {
            Check.Same(Hex, Fresh.Writing());
            Check.Same(Hex, Reused.Writing());
        }
    }
}
