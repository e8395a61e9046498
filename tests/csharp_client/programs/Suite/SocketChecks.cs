using System;
using System.Collections.Generic;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using Netmsg;
using static Check;

/// <summary>The client over real TCP sockets, against a bare socket as its server.</summary>
static class SocketChecks
{
    const string PingFrame = Link.PingFrame;

    public static void ConnectsByNameAndByAddress()
    {
        using (var link = new Link(IPAddress.Loopback, "localhost")) link.Exchange();
        try
        {
            Link.Bound(IPAddress.IPv6Loopback).Dispose();
        }
        catch (SocketException)
        {
            Console.Error.WriteLine("SKIPPED IPv6: this machine has no ::1");
            return;
        }
        using (var link = new Link(IPAddress.IPv6Loopback, "::1")) link.Exchange();
    }

    public static void ASlowAddressStillWinsAfterItsHeadStartAndHasNagleOff()
    {
        if (!DeadAddress.IsPossible) return;
        // The name's real address refuses.
        using (Socket closed = Link.Bound(IPAddress.Loopback))
        using (var slow = new DeadAddress("127.0.0.2", ((IPEndPoint)closed.LocalEndPoint).Port))
        {
            Netmsg.Internal.Dns.First = new[] { slow.EndPoint.Address };
            var options = new Netmsg.Internal.TransportOptions { ConnectTimeout = TimeSpan.FromSeconds(10) };
            var connector = new Netmsg.Internal.Connector("localhost", slow.EndPoint.Port, options);
            Netmsg.Internal.Dns.First = new IPAddress[0];
            Socket socket = null;
            int seconds = 0;
            Until(() => Equal(null, connector.Poll(TimeSpan.FromSeconds(seconds++))), () => seconds == 100);
            slow.Revive();
            Until(() => socket = connector.Poll(TimeSpan.FromSeconds(seconds)), () => socket != null);
            using (socket) True(socket.NoDelay && socket.RemoteEndPoint.Equals(slow.EndPoint));
        }
    }

    public static void ARefusalIsAnEventAndTheClientCanTryAgain()
    {
        // Bound and not listening, so that no other program can have the port.
        using (Socket closed = Link.Bound(IPAddress.Loopback))
        using (var client = new NetClient(new ServerMsg(), ClientMsg.Framing))
        {
            int port = ((IPEndPoint)closed.LocalEndPoint).Port, failures = 0;
            client.Disconnected += (reason, error) =>
            {
                Equal(DisconnectReason.ConnectFailed, reason);
                Equal(SocketError.ConnectionRefused, ((SocketException)error).SocketErrorCode);
                if (++failures == 3) closed.Listen(1);
                client.Connect("127.0.0.1", port);
            };
            True(!client.Send(new Ping()));
            client.Connect("127.0.0.1", port);
            Equal(ClientState.Connecting, client.State);
            Throws<InvalidOperationException>(() => client.Connect("127.0.0.1", port));
            Until(client.Poll, () => client.State == ClientState.Connected);
            Equal(3, failures);
        }
    }

    public static void APollKeepsToItsBudget()
    {
        using (var link = new Link())
        {
            link.Client.MaxFramesPerPoll = 3;
            link.Send(string.Concat(Enumerable.Repeat(PingFrame, 10)));
            Until(() => link.PollAtMost(3), () => link.Received.Count == 10);
            link.Client.MaxBytesPerPoll = 8;
            link.Send(PingFrame + PingFrame + PingFrame);
            Until(() => link.PollAtMost(1), () => link.Received.Count == 13);
        }
    }

    public static void ABadBodyOrAThrowingHandlerLosesOneFrame()
    {
        using (var link = new Link())
        {
            var errors = new List<string>();
            link.Set.OnExact += message => { throw new FormatException(); };
            link.Send("08000000 00000000 08000000 02000000 0000" + PingFrame);
            Throws<NetException>(() => Until(link.Client.Poll, () => false));
            Throws<FormatException>(() => Until(link.Client.Poll, () => false));
            link.Client.FrameSkipped += error => errors.Add(error.Message);
            link.Send("08000000 00000000" + PingFrame);
            Until(link.Client.Poll, () => link.Received.Count == 2);
            Equal("Exact(8).value at byte 0: needs 2 bytes, 0 left", errors.Single());
        }
    }

    public static void AMessageOfALaterVersionIsSkippedWithNoHandler()
    {
        using (var link = new Link())
        {
            link.Send("4d000000 00000000" + PingFrame);
            Until(link.Client.Poll, () => link.Received.Count == 1);
            var errors = new List<string>();
            link.Client.FrameSkipped += error => errors.Add(error.Message);
            link.Send("4d000000 00000000" + PingFrame);
            Until(link.Client.Poll, () => link.Received.Count == 2);
            Equal("no message has id 77", errors.Single());
        }
    }

    public static void EachEndHasItsReasonAndComesAfterTheFramesBeforeIt()
    {
        Ends(DisconnectReason.ClosedByServer, "", server => server.Shutdown(SocketShutdown.Send));
        Ends(DisconnectReason.BrokenStream, "0a000000 01000000", server => server.Shutdown(SocketShutdown.Send));
        Ends(DisconnectReason.BrokenStream, "0a000000 f8ffffff", server => { });
        using (var link = new Link())
        {
            link.Server.LingerState = new LingerOption(true, 0);
            link.Server.Close();
            link.ExpectEnd(DisconnectReason.SocketFailed);
        }
    }

    public static void DisconnectSendsWhatIsQueuedAndStopsTheHandlers()
    {
        using (var link = new Link())
        {
            link.Set.OnPing += ping =>
            {
                link.Client.Send(new Exact());
                link.Client.Disconnect();
            };
            link.Send(PingFrame + PingFrame);
            link.ExpectEnd(DisconnectReason.Requested);
            Equal(1, link.Received.Count);
            link.Expect("08000000 02000000 0000");
        }
    }

    public static void ACloseLosesNothingThoughTheServerIsSendingAndNobodyPolls()
    {
        using (var link = new Link())
        {
            for (int i = 0; i < 3000; i++) True(link.Client.Send(new Text { text = new string('a', 992) }));
            link.Send(PingFrame);
            link.Client.CloseTimeout = TimeSpan.FromSeconds(60);
            link.Client.Dispose();
            link.Send(PingFrame);
            Equal(3000 * 1000, link.ReadToEnd());
            link.Server.Shutdown(SocketShutdown.Send);
            True(link.Client.DisconnectAndWait());
        }
    }

    public static void AResetThatASendMeetsFirstIsNoOrderlyClose()
    {
        using (var link = new Link())
        {
            link.Server.LingerState = new LingerOption(true, 0);
            link.Server.Close();
            Until(link.Client.Flush, () => !link.Client.Send(new Ping()));
            link.ExpectEnd(DisconnectReason.SocketFailed);
        }
    }

    public static void ARealThreadBeatsWhileTheGameIsStalled()
    {
        using (var link = new Link())
        {
            link.Client.HeartbeatInterval = TimeSpan.FromMilliseconds(5);
            link.Client.Heartbeat = new Ping();
            link.Client.BackgroundHeartbeat = true;
            link.Send(PingFrame);
            link.Expect(PingFrame + PingFrame + PingFrame);
            Equal(0, link.Received.Count);
            Until(link.Client.Poll, () => link.Received.Count == 1);
        }
    }

    public static void HeartbeatsGoOutAndOnlyAWholeFrameIsLife()
    {
        using (var link = new Link())
        {
            link.Client.Heartbeat = new Ping();
            link.Client.HeartbeatInterval = TimeSpan.FromMilliseconds(5);
            Until(link.Client.Poll, () => link.Server.Available >= 16);
            link.Expect(PingFrame + PingFrame);

            link.Client.Heartbeat = null;
            link.Client.IdleTimeout = TimeSpan.FromMilliseconds(100);
            link.Send("06000000 00001000");
            Until(() => { link.Send("00"); link.Client.Poll(); }, () => link.Reasons.Count > 0);
            link.ExpectEnd(DisconnectReason.TimedOut);
        }
    }

    static void Ends(DisconnectReason reason, string tail, Action<Socket> close)
    {
        using (var link = new Link())
        {
            link.Send(PingFrame + tail);
            close(link.Server);
            link.ExpectEnd(reason);
            Equal(1, link.Received.Count);
        }
    }
}
