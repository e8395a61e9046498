using System;
using System.Collections.Generic;
using System.Net;
using System.Net.Sockets;

/// <summary>A loopback address that ignores new connections, because its listener's backlog is full. Linux only.</summary>
sealed class DeadAddress : IDisposable
{
    readonly Socket listener = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
    readonly List<Socket> backlog = new List<Socket>();

    public DeadAddress(string address, int port)
    {
        listener.Bind(new IPEndPoint(IPAddress.Parse(address), port));
        listener.Listen(1);
        Socket filler;
        do
        {
            backlog.Add(filler = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp) { Blocking = false });
            try
            {
                filler.Connect(EndPoint);
            }
            catch (SocketException error) when (error.SocketErrorCode == SocketError.WouldBlock || error.SocketErrorCode == SocketError.InProgress) { }
        }
        while (filler.Poll(100000, SelectMode.SelectWrite));
    }

    public static bool IsPossible => System.IO.Directory.Exists("/proc/self");

    public IPEndPoint EndPoint => (IPEndPoint)listener.LocalEndPoint;

    /// <summary>Makes room in the backlog, so that a connection that is still trying gets through.</summary>
    public void Revive()
    {
        backlog.ForEach(filler => filler.Dispose());
        while (listener.Poll(0, SelectMode.SelectRead)) listener.Accept().Dispose();
    }

    public void Dispose()
    {
        backlog.ForEach(filler => filler.Dispose());
        listener.Dispose();
    }
}
