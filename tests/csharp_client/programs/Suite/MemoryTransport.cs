using System;
using System.Collections.Generic;
using System.Net.Sockets;
using Netmsg;
using Netmsg.Internal;

/// <summary>Both ends of a connection in memory. Like TCP, it resets if the client closes with unread input.</summary>
sealed class MemoryTransport : ITransport
{
    readonly Queue<byte> toClient = new Queue<byte>();
    readonly Queue<byte> toServer = new Queue<byte>();
    readonly Splitter serverSplitter = new Splitter();
    readonly ClientMsg serverSet = new ClientMsg();

    /// <summary>The messages that the server has read.</summary>
    public readonly List<BaseMsg> AtServer = new List<BaseMsg>();

    /// <summary>The most bytes that can be on their way to the server.</summary>
    public int Window = int.MaxValue;
    public bool Accepts = true;
    public bool ServerClosed;
    public SocketError Failure;

    public MemoryTransport()
    {
        serverSet.Received += AtServer.Add;
    }

    public bool IsShutDown { get; private set; }
    public bool IsDisposed { get; private set; }
    public int UnreadByClient => toClient.Count;
    public bool SendsMessages => false;
    public TimeSpan ReceiveLag { get; set; }
    public int UnsentBytes => 0;
    public int? CloseCode => null;

    public void ServerSend(params BaseMsg[] messages)
    {
        foreach (BaseMsg message in messages) ServerSendBytes(message.Writing());
    }

    public void ServerSendBytes(byte[] bytes)
    {
        foreach (byte value in bytes) toClient.Enqueue(value);
        if (IsDisposed) toServer.Clear();
    }

    /// <summary>Reads up to this many bytes, and closes the server's side at the end of the stream.</summary>
    public List<BaseMsg> ServerRead(int count = int.MaxValue)
    {
        var bytes = new byte[Math.Min(count, toServer.Count)];
        for (int i = 0; i < bytes.Length; i++) bytes[i] = toServer.Dequeue();
        serverSplitter.Push(bytes, 0, bytes.Length);
        for (Frame frame; serverSplitter.TryNext(out frame);) serverSet.Dispatch(frame);
        ServerClosed |= IsShutDown && toServer.Count == 0;
        return AtServer;
    }

    public bool PollConnect(TimeSpan elapsed)
    {
        if (!Accepts) ThrowIfFailed();
        return Accepts;
    }

    public int Send(byte[] bytes, int offset, int count)
    {
        Check.True(!IsShutDown && !IsDisposed);
        ThrowIfFailed();
        count = Accepts ? Math.Min(count, Window - toServer.Count) : 0;
        for (int i = 0; i < count; i++) toServer.Enqueue(bytes[offset + i]);
        return count;
    }

    public int Receive(byte[] bytes, int offset, int count)
    {
        count = Math.Min(count, toClient.Count);
        for (int i = 0; i < count; i++) bytes[offset + i] = toClient.Dequeue();
        if (count > 0) return count;
        ThrowIfFailed();
        return ServerClosed ? -1 : 0;
    }

    public bool PollShutdown() => IsShutDown = Accepts;

    public void Dispose()
    {
        IsDisposed = true;
        if (toClient.Count > 0) toServer.Clear();
    }

    void ThrowIfFailed()
    {
        if (Failure != SocketError.Success) throw new SocketException((int)Failure);
    }
}
