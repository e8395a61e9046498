using System;
using Netmsg;

/// <summary>Reads a frame from each line, and prints it written again, or its error.</summary>
static class Echo
{
    public static void Run(string setName)
    {
        Func<MessageSet> create = () => setName == "Zoo" ? (MessageSet)new Zoo() : new Corners();
        Framing framing = setName == "Zoo" ? Zoo.Framing : Corners.Framing;
        var writer = new NetWriter();
        MessageSet fresh = create(), reusing = create();
        reusing.ReuseMessages = true;
        string answer = null;
        fresh.Received += message =>
        {
            answer = Check.Hex(message.Writing());
            Check.Equal(answer.Length / 2, message.GetBytesNum());
        };
        reusing.Received += message => writer.Write(message, framing);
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

    static string Error(MessageSet set, Frame frame)
    {
        try
        {
            set.Dispatch(frame);
            return null;
        }
        catch (NetException error)
        {
            return error.Message;
        }
    }
}
