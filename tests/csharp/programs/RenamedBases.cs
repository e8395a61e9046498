// A project whose base classes and methods have other names, and whose own ReadBytes takes its
// length before its index. The compiler's warning for a hidden method is an error here.
using System;
using Netmsg;

namespace Game
{
    public abstract class BaseInfo
    {
        public abstract int Size();
        public abstract byte[] WriteBytes();
        public abstract int ReadBytes(byte[] bytes, int beginIndex = 0);

        public string ReadBytes(byte[] bytes, int length, int beginIndex) => "theirs";
    }

    public abstract class Packet : BaseInfo
    {
        public abstract int GetId();
    }
}

static class RenamedBases
{
    static void Main()
    {
        Game.Packet sent = new Question { text = "hi" };
        byte[] frame = sent.WriteBytes();
        int header = Encodings.Framing.HeaderLength;
        var read = new Question();
#if RENAMED
        read.ReadBody(frame, header, frame.Length - header);
#else
        new NetReader().ReadBody(read, frame, header, frame.Length - header);
#endif
        Console.WriteLine($"{sent.GetId()} {sent.Size()} {read.ReadBytes(frame, 0, 0)} {read.text}");
    }
}
