using System;
using System.IO;
using System.Linq;
using System.Net.Sockets;
using Netmsg;
using Netmsg.Internal;
using static Check;
using static WebSocketPeer;

/// <summary>The handshake, pings and close codes, against a bare socket as the server.</summary>
static class WebSocketChecks
{
    public static void OnlyCode1000KeepsTheClientAway()
    {
        foreach (int code in new[] { 1000, 1001, 1005, 1008, 1011, 1012, 1013, 1014, 4000 })
        {
            using (var peer = new WebSocketPeer())
            {
                peer.Say("bye");
                // 1005 stands for no code. The others come with the reason "x".
                peer.Send(code == 1005 ? "8800" : "8803" + code.ToString("x4") + "78");
                peer.Player.Expect("connected", "bye", "ClosedByServer");
                Equal(code, peer.Player.Client.CloseCode);
                Equal(code == 1000 ? ClientState.Disconnected : ClientState.Reconnecting, peer.Player.Client.State);
            }
        }
    }

    public static void AStreamThatEndsWithNoCloseFrameHasNoCodeAndReconnects()
    {
        using (var peer = new WebSocketPeer())
        {
            peer.Send("8802 03e9");
            peer.Player.Expect("connected", "ClosedByServer");
            peer.Accept();
            peer.Server.Shutdown(SocketShutdown.Send);
            peer.Player.Expect("connected", "SocketFailed");
            Equal(null, peer.Player.Client.CloseCode);
            peer.Accept();
            peer.Player.Expect("connected");
        }
    }

    public static void AKickInTheMiddleOfAMessageIsStillAKick()
    {
        using (var peer = new WebSocketPeer())
        {
            peer.Send("8202 0600 8802 03e8");
            peer.Player.Expect("connected", "BrokenStream");
            Equal(ClientState.Disconnected, peer.Player.Client.State);
        }
    }

    public static void AKickArrivesThoughThePingsBeforeItCannotBeAnswered()
    {
        using (var peer = new WebSocketPeer())
        {
            peer.Send(string.Concat(Enumerable.Repeat("8900", 100)) + "8802 03e8");
            peer.Server.Close();
            peer.Player.Expect("connected", "ClosedByServer");
            Equal(1000, peer.Player.Client.CloseCode);
        }
    }

    public static void TheCloseCodeIsFoundAfterFramesOfAnyLengthCutAnywhere()
    {
        Func<int, string> decoys = count => string.Concat(Enumerable.Repeat("880203e8", count / 4));
        byte[] bytes = Bytes("8200 0204" + decoys(4) + "007e0100" + decoys(256) + "807f0000000000010000" + decoys(65536) + "8802 0fa1");
        foreach (int piece in new[] { 1, 3, 1000, bytes.Length })
        {
            var stream = new CloseCodeStream(new MemoryStream(bytes));
            var buffer = new byte[1 + piece];
            while (stream.ReadAsync(buffer, 1, piece).Result > 0) { }
            Equal(4001, stream.CloseCode);
        }
    }

    public static void TheServerHearsFromAClientThatIsNotPolled()
    {
        using (var peer = new WebSocketPeer())
        {
            peer.Send("8902 abcd");
            while (peer.ReadFrame() != "8aabcd") { }
            // This is more than the client reads ahead, so it would not see a ping. Mono sends pings unasked, and .NET pongs.
            string backlog = new string('a', 300000);
            peer.Say(backlog);
            True(new[] { "89", "8a" }.Contains(peer.ReadFrame()));
            peer.Player.Expect("connected", backlog);
        }
    }

    public static void AServerThatStopsReadingTimesOut()
    {
        using (var peer = new WebSocketPeer())
        {
            peer.Player.Expect("connected");
            peer.Player.Client.StallTimeout = TimeSpan.FromMilliseconds(100);
            for (int i = 0; i < 15; i++) peer.Player.Say(new string('a', 1000000));
            peer.Player.Expect("TimedOut");
        }
    }

    public static void AWrongAnswerToTheHandshakeIsRefusedWithItsFault()
    {
        Refused("HTTP/1.1 403 Forbidden\r\n\r\n", "403 Forbidden");
        Refused(Welcome.Replace("101", "1010"), "not status 101");
        Refused(Welcome.Replace("websocket", "h2c"), "Upgrade: websocket");
        Refused(Welcome.Replace("Connection: Upgrade", "Connection: close"), "Connection: Upgrade");
        Refused(Welcome.Replace("{0}", "x{0}"), "Sec-WebSocket-Accept");
        Refused(Welcome.Replace("{0}", "{0}\r\nSec-WebSocket-Extensions: permessage-deflate"), "an extension");
        Refused(Welcome.Replace("{0}", "{0}\r\nSec-WebSocket-Protocol: chat"), "a subprotocol");
        Refused(Welcome.Replace("{0}", new string('a', 65536)), "too long");
        Refused(Welcome.TrimEnd(), "ended early");
    }

    public static void AnAnswerMayHaveAnyLetterCaseAndMoreHeaders()
    {
        using (var peer = new WebSocketPeer("HTTP/1.1 101 \r\nserver: a:b\r\nconnection: keep-alive, upgrade\r\nUPGRADE:WebSocket\r\nsec-websocket-accept: {0} \r\n\r\n"))
            peer.Player.Expect("connected");
    }

    public static void TheRequestEscapesItsUrlAndNamesItsHost()
    {
        using (var peer = new WebSocketPeer(path: "/a b?name=Al é&c=%26#top"))
            Equal("GET /a%20b?name=Al%20%C3%A9&c=%26 HTTP/1.1", peer.Request.Split('\r')[0]);
        True(WebSocketHandshake.Request(new Uri("ws://[::1]:81"), "").Contains("\r\nHost: [::1]:81\r\n"));
        True(WebSocketHandshake.Request(new Uri("wss://bücher.test"), "").Contains("\r\nHost: xn--bcher-kva.test\r\n"));
    }

    static void Refused(string answer, string fault)
    {
        using (var peer = new WebSocketPeer(answer))
        {
            peer.Server.Shutdown(SocketShutdown.Send);
            peer.Player.Expect("ConnectFailed");
            if (!peer.Player.LastError.Message.Contains(fault)) Equal(fault, peer.Player.LastError.Message);
        }
    }
}
