// A project from before netmsg: its own base classes, a hand-written message, and Send(BaseMsg).
using System;
using Netmsg;

public abstract class BaseData
{
    public abstract int GetBytesNum();
    public abstract byte[] Writing();
    public abstract int Reading(byte[] bytes, int beginIndex = 0);

    protected T ReadData<T>(byte[] bytes, ref int index) where T : BaseData, new()
    {
        var data = new T();
        index += data.Reading(bytes, index);
        return data;
    }
}

public class BaseMsg : BaseData
{
    public override int GetBytesNum() { throw new NotImplementedException(); }
    public override byte[] Writing() { throw new NotImplementedException(); }
    public override int Reading(byte[] bytes, int beginIndex = 0) { throw new NotImplementedException(); }
    public virtual int GetID() { return 0; }
}

/// <summary>Hand-written, and holds generated data.</summary>
public class OldMsg : BaseMsg
{
    public PlayerData data = new PlayerData();

    public override int GetID() => 7;

    public override int GetBytesNum() => 8 + data.GetBytesNum();

    public override byte[] Writing()
    {
        var bytes = new byte[GetBytesNum()];
        BitConverter.GetBytes(GetID()).CopyTo(bytes, 0);
        BitConverter.GetBytes(data.GetBytesNum()).CopyTo(bytes, 4);
        data.Writing().CopyTo(bytes, 8);
        return bytes;
    }

    public override int Reading(byte[] bytes, int beginIndex = 0)
    {
        int index = beginIndex;
        data = ReadData<PlayerData>(bytes, ref index);
        return index - beginIndex;
    }
}

static class OwnBases
{
    static readonly NetWriter Wire = new NetWriter();

    static void Send(BaseMsg msg) => Wire.Write(msg, ClientMsg.Framing);

    static void Main()
    {
        Send(new OldMsg { data = { name = "old" } });
        Send(new PlayerMsg { data = { name = "new" } });

        var incoming = new ServerMsg();
        incoming.OnPlayerMsg += msg => Console.WriteLine(msg.data.name);
        incoming.UnknownReceived += frame =>
        {
            var old = new OldMsg();
            new NetReader().Read(old, frame);
            Console.WriteLine(old.data.name);
        };
        var splitter = new Splitter(ServerMsg.Framing);
        splitter.Push(Wire.Buffer, 0, Wire.Length);
        for (Frame next; splitter.TryNext(out next);) incoming.Dispatch(next);
    }
}
