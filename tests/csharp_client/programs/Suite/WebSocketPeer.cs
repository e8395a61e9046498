using System;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Security.Cryptography;
using System.Text;
using System.Text.RegularExpressions;
using Netmsg;
using static Check;

/// <summary>A client that reconnects, and a bare socket that plays its WebSocket server. The client is polled once to start it.</summary>
sealed class WebSocketPeer : IDisposable
{
    /// <summary>A correct answer to the handshake. {0} is the hash of the key.</summary>
    public const string Welcome = "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: {0}\r\n\r\n";

    readonly Socket listener = Link.Bound(IPAddress.Loopback);

    public readonly Player Player;
    public Socket Server;
    public string Request;

    public WebSocketPeer(string answer = Welcome, string path = "")
    {
        listener.Listen(1);
        Player = new Player("ws://" + listener.LocalEndPoint + path);
        Player.Client.Reconnect = new NetReconnect { FirstDelay = TimeSpan.Zero };
        Accept(answer);
    }

    public void Accept(string answer = Welcome)
    {
        Player.Client.Poll();
        Server?.Dispose();
        Server = listener.Accept();
        Server.ReceiveTimeout = 60000;
        for (Request = ""; !Request.EndsWith("\r\n\r\n", StringComparison.Ordinal);) Request += (char)Read(1)[0];
        string key = Regex.Match(Request, @"Sec-WebSocket-Key: (\S+)").Groups[1].Value;
        byte[] hash = SHA1.Create().ComputeHash(Encoding.ASCII.GetBytes(key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"));
        Server.Send(Encoding.ASCII.GetBytes(string.Format(answer, Convert.ToBase64String(hash))));
    }

    public void Send(string hex) => Server.Send(Bytes(hex));

    /// <summary>Sends a Text in a binary message.</summary>
    public void Say(string text)
    {
        byte[] payload = new Text { text = text }.Writing();
        int length = payload.Length;
        Send("82" + (length < 126 ? length.ToString("x2") : length < 65536 ? "7e" + length.ToString("x4") : "7f" + length.ToString("x16")));
        Server.Send(payload);
    }

    /// <summary>Reads a short frame, and returns its first byte and its unmasked payload in hex.</summary>
    public string ReadFrame()
    {
        byte[] header = Read(6);
        return header[0].ToString("x2") + Hex(Read(header[1] - 0x80).Select((value, i) => (byte)(value ^ header[2 + i % 4])).ToArray());
    }

    public void Dispose()
    {
        Player.Client.Dispose();
        Server.Dispose();
        listener.Dispose();
    }

    byte[] Read(int count)
    {
        var bytes = new byte[count];
        for (int at = 0; at < count; at++) Equal(1, Server.Receive(bytes, at, 1, SocketFlags.None));
        return bytes;
    }
}
