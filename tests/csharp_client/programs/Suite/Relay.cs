using System;
using System.Collections.Generic;
using System.Net;
using System.Net.Sockets;
using System.Threading;

/// <summary>Forwards TCP to a server. To a client it is a server process that can die and start again on the same port.</summary>
sealed class Relay : IDisposable
{
    readonly Uri server;
    readonly Socket listener = Link.Bound(IPAddress.Loopback);
    readonly Dictionary<Socket, Socket> partners = new Dictionary<Socket, Socket>();
    Thread thread;
    volatile bool isRunning;

    /// <summary>Until it starts, the port refuses connections.</summary>
    public Relay(string serverUrl)
    {
        server = new Uri(serverUrl);
        Url = server.Scheme + "://" + server.Host + ":" + ((IPEndPoint)listener.LocalEndPoint).Port;
    }

    public string Url { get; }

    public void Start()
    {
        listener.Listen(16);
        isRunning = true;
        thread = new Thread(Forward) { IsBackground = true };
        thread.Start();
    }

    /// <summary>Stops reading and accepting, and keeps the connections open.</summary>
    public void Freeze()
    {
        isRunning = false;
        thread?.Join();
    }

    /// <summary>Drops every connection, with a reset or with a bare end of stream. New ones get no answer until it starts again.</summary>
    public void Die(bool withReset)
    {
        Freeze();
        foreach (Socket socket in partners.Keys)
        {
            if (withReset) socket.LingerState = new LingerOption(true, 0);
            socket.Close();
        }
        partners.Clear();
    }

    public void Dispose()
    {
        Die(true);
        listener.Close();
    }

    void Forward()
    {
        var chunk = new byte[65536];
        while (isRunning)
        {
            var ready = new List<Socket>(partners.Keys) { listener };
            Socket.Select(ready, null, null, 10000);
            foreach (Socket socket in ready)
            {
                if (socket == listener) Accept();
                else if (partners.ContainsKey(socket)) Pass(socket, partners[socket], chunk);
            }
        }
    }

    void Accept()
    {
        Socket client = listener.Accept(), upstream = Link.Bound(IPAddress.Loopback);
        upstream.Connect(IPAddress.Loopback, server.Port);
        partners.Add(client, upstream);
        partners.Add(upstream, client);
    }

    void Pass(Socket from, Socket to, byte[] chunk)
    {
        SocketError error;
        int count = from.Receive(chunk, 0, chunk.Length, SocketFlags.None, out error);
        if (count > 0 && to.Send(chunk, 0, count, SocketFlags.None, out error) > 0) return;
        foreach (Socket socket in new[] { from, to })
        {
            partners.Remove(socket);
            socket.Close();
        }
    }
}
