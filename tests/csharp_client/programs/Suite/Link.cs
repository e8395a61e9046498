using System;
using System.Collections.Generic;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using Netmsg;
using static Check;

/// <summary>A client, and the server's end of its connection, on loopback.</summary>
sealed class Link : IDisposable
{
    public const string PingFrame = "0a000000 00000000";

    public readonly ServerMsg Set = new ServerMsg();
    public readonly List<BaseMsg> Received = new List<BaseMsg>();
    public readonly List<DisconnectReason> Reasons = new List<DisconnectReason>();
    public readonly NetClient Client;
    public readonly Socket Server;

    public Link(IPAddress address = null, string host = "127.0.0.1")
    {
        bool connected = false;
        Client = new NetClient(Set, ClientMsg.Framing) { ConnectTimeout = TimeSpan.MaxValue };
        Set.Received += Received.Add;
        Client.Connected += () => connected = true;
        Client.Disconnected += (reason, error) => Reasons.Add(reason);
        using (Socket listener = Bound(address ?? IPAddress.Loopback))
        {
            listener.Listen(1);
            Client.Connect(host, ((IPEndPoint)listener.LocalEndPoint).Port);
            Until(Client.Poll, () => connected);
            Server = listener.Accept();
            Server.NoDelay = true;
            Server.ReceiveTimeout = 60000;
        }
    }

    public static Socket Bound(IPAddress address)
    {
        var socket = new Socket(address.AddressFamily, SocketType.Stream, ProtocolType.Tcp);
        socket.Bind(new IPEndPoint(address, 0));
        return socket;
    }

    public void Send(string hex) => Server.Send(Bytes(hex));

    public void Expect(string hex)
    {
        var bytes = new byte[Bytes(hex).Length];
        for (int at = 0; at < bytes.Length; at++) Equal(1, Server.Receive(bytes, at, 1, SocketFlags.None));
        Same(hex, bytes);
    }

    /// <summary>Reads until the client ends its side, and returns the number of bytes.</summary>
    public int ReadToEnd()
    {
        var chunk = new byte[4096];
        int total = 0;
        for (int count; (count = Server.Receive(chunk)) > 0;) total += count;
        return total;
    }

    public void Exchange()
    {
        True(Client.Send(new Ping()));
        Send(PingFrame);
        Until(Client.Poll, () => Received.Count == 1);
        Expect(PingFrame);
    }

    public void PollAtMost(int frames)
    {
        int before = Received.Count;
        Client.Poll();
        True(Received.Count - before <= frames);
    }

    public void ExpectEnd(DisconnectReason reason)
    {
        Until(Client.Poll, () => Client.State == ClientState.Disconnected);
        Client.Poll();
        Equal(reason, Reasons.Single());
    }

    public void Dispose()
    {
        Client.Dispose();
        Server.Dispose();
    }
}
