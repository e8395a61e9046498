using System;
using System.Collections.Generic;
using System.Linq;
using Netmsg;

/// <summary>Repeats and reorders the datagrams that arrive, which QUIC itself never repeats, and adds bad ones.</summary>
sealed class ShuffledDatagrams : INetDatagramTransport
{
    readonly INetDatagramTransport inner;
    readonly List<byte[]> held = new List<byte[]>();
    readonly Random random = new Random(1);

    public ShuffledDatagrams(INetDatagramTransport inner) { this.inner = inner; }

    public int MaxDatagramLength => inner.MaxDatagramLength;
    public bool PollConnect() => inner.PollConnect();
    public int Send(byte[] bytes, int offset, int count) => inner.Send(bytes, offset, count);
    public int Receive(byte[] bytes, int offset, int count) => inner.Receive(bytes, offset, count);
    public bool PollShutdown() => inner.PollShutdown();
    public void SendDatagram(byte[] bytes, int offset, int count) => inner.SendDatagram(bytes, offset, count);
    public void Dispose() => inner.Dispose();

    public int ReceiveDatagram(byte[] buffer)
    {
        for (int length; (length = inner.ReceiveDatagram(buffer)) > 0;)
        {
            byte[] bytes = buffer.Take(length).ToArray();
            held.AddRange(new[] { bytes, bytes, bytes.Take(length - 1).ToArray(), bytes.Reverse().ToArray() });
        }
        if (held.Count < 12) return 0;
        byte[] next = held[random.Next(held.Count)];
        held.Remove(next);
        next.CopyTo(buffer, 0);
        return next.Length;
    }
}
