using System;
using System.Linq;
using System.Net.Sockets;
using System.Threading;
using Netmsg;
using static Check;

/// <summary>The client's queues and memory, over real TCP sockets.</summary>
static class BufferChecks
{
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
}
