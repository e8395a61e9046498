using System;
using System.Collections.Generic;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Threading;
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

    public static void LittleHidesInTheSystemsBuffers()
    {
        using (var link = new Link())
        {
            link.Server.ReceiveBufferSize = 16 << 10;
            var message = new Text { text = new string('a', 992) };
            int sent = 0;
            for (; link.Client.QueuedBytes == 0; sent += 1000)
            {
                link.Client.Send(message);
                link.Client.Poll();
            }
            True(sent - link.Server.Available < 250 << 10);
        }
    }

    public static void TcpMakesNoGarbage()
    {
        using (var link = new Link())
        {
            int received = 0;
            link.Set.Received -= link.Received.Add;
            link.Set.OnExact += exact => received++;
            link.Set.ReuseMessages = true;
            link.Client.Heartbeat = new Ping();
            link.Client.IdleTimeout = TimeSpan.FromHours(1);
            var message = new Exact();
            var chunk = new byte[4096];
            long before = 0;
            for (int round = 1; round <= 1100; round++)
            {
                if (round == 100) before = GC.GetAllocatedBytesForCurrentThread();
                link.Client.Send(message);
                link.Client.Poll();
                link.Server.Send(chunk, link.Server.Receive(chunk), SocketFlags.None);
                while (received < round) link.Client.Poll();
            }
            // Less than a byte for each round: the runtime itself may allocate once.
            True(GC.GetAllocatedBytesForCurrentThread() - before < 1000);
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

    public static void AServerThatStopsReadingFillsTheQueue()
    {
        using (var link = new Link())
        {
            link.Client.MaxQueuedBytes = 100000;
            var message = new Text { text = new string('a', 50000) };
            for (int sent = 0; link.Client.Send(message); sent++) True(sent < 10000);
            True(link.Client.QueuedBytes <= 100000 + message.GetBytesNum() && !link.Client.Send(new Ping()));
            link.ExpectEnd(DisconnectReason.SendQueueFull);
        }
    }

    public static void LargeFramesCrossInPieces()
    {
        using (var link = new Link())
        {
            var texts = Enumerable.Range(0, 12).Select(i => new string((char)('a' + i), 1000000)).ToList();
            link.Client.MaxQueuedBytes = 16 << 20;
            texts.ForEach(text => True(link.Client.Send(new Text { text = text })));
            var echo = new Thread(() =>
            {
                var chunk = new byte[65536];
                for (int left = 12 * 1000008, count; left > 0; left -= count) link.Server.Send(chunk, count = link.Server.Receive(chunk), SocketFlags.None);
            }) { IsBackground = true };
            echo.Start();
            Until(link.Client.Poll, () => link.Received.Count == 12);
            echo.Join();
            True(link.Received.Select(message => ((Text)message).text).SequenceEqual(texts));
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
