using System;
using System.Collections.Generic;
using System.Linq;
using System.Net.Sockets;
using System.Threading.Tasks;
using Netmsg;
using static Check;
using static Simulation;

/// <summary>Closing, in simulated time.</summary>
static class ClosingChecks
{
    public static void WhatWasSentBeforeACloseArrivesInOrderWhateverTheDelays()
    {
        for (int seed = 0; seed < 200; seed++)
        {
            var random = new Random(seed);
            var sim = Connected(wire => wire.Window = random.Next(20, 2000));
            MemoryTransport first = sim.Wire;
            sim.Client.CloseTimeout = Seconds(600);
            sim.Client.BackgroundHeartbeat = random.Next(2) == 0;
            sim.Server = () =>
            {
                if (!first.ServerClosed) first.ServerSend(new Ping());
                if (random.Next(3) == 0) first.ServerRead(random.Next(300));
            };
            int count = random.Next(300);
            for (int i = 0; i < count; i++)
            {
                True(sim.Client.Send(Say(i)));
                int luck = random.Next(40);
                if (luck == 0) sim.Stall(random.NextDouble());
                if (luck == 1) sim.Freeze(100 * random.NextDouble());
                if (luck == 2) sim.Client.DeliveryPaused ^= true;
                if (luck > 30) sim.Run(Tick);
            }
            if (seed % 2 == 0) sim.Client.Disconnect();
            else sim.Client.Dispose();
            if (seed % 3 == 0) sim.Client.Connect("game.test", 1);
            sim.Freeze(1000);
            while (!first.IsDisposed) sim.Stall(Tick);
            Equal(seed + ": " + string.Join(" ", Enumerable.Range(0, count)), seed + ": " + string.Join(" ", first.AtServer.Select(message => ((Text)message).text)));
            True(first.ServerClosed);
        }
    }

    public static void DisconnectReturnsAtOnceAndConnectMayFollow()
    {
        var sim = Connected(wire => wire.Window = 0);
        sim.Client.Send(Say("old"));
        TimeSpan before = sim.Now;
        sim.Client.Disconnect();
        Equal(before, sim.Now);
        sim.Prepare = null;
        sim.Client.Connect("game.test", 1);
        sim.Client.Send(Say("new"));
        sim.Transports[0].Window = 100;
        sim.Transports[0].ServerSend(Say("too late"));
        sim.Run(1);
        sim.Expect("Requested, connected");
        Equal("old new", string.Join(" ", sim.Transports.Select(wire => ((Text)wire.ServerRead().Single()).text)));
    }

    public static void TheWaitingFormSaysWhetherTheServerClosedInTime()
    {
        var sim = Connected();
        sim.Server = () => sim.Wire.ServerRead(3);
        sim.Client.Send(Say("goodbye"));
        True(sim.Client.DisconnectAndWait() && sim.Wire.IsDisposed);
        Equal(1, sim.Wire.AtServer.Count);

        sim = Connected();
        TimeSpan start = sim.Now;
        sim.Server = () => sim.Wire.ServerSend(new Ping());
        True(!sim.Client.DisconnectAndWait() && sim.Wire.IsDisposed);
        Equal(Seconds(5), sim.Now - start);

        sim = Connected();
        sim.Wire.Failure = SocketError.ConnectionReset;
        True(!sim.Client.DisconnectAndWait() && sim.Wire.IsDisposed);
    }

    public static void ACloseWhileConnectingGoesOnOnlyIfSomethingWasSent()
    {
        var sim = new Simulation { Prepare = wire => wire.Accepts = false };
        sim.Client.Connect("game.test", 1);
        sim.Client.Disconnect();
        True(sim.Wire.IsDisposed && sim.Threads == 0);

        sim.Client.Connect("game.test", 1);
        sim.Client.Send(new Ping());
        sim.Client.Disconnect();
        sim.Stall(1);
        sim.Wire.Accepts = true;
        sim.Stall(1);
        Equal(1, sim.Wire.ServerRead().Count);
        sim.Expect("Requested, Requested");
    }

    public static void MessagesThatArrivedComeBeforeAFullQueueOrAFailedSend()
    {
        var sim = Connected(wire => wire.Window = 0);
        sim.Client.MaxQueuedBytes = 100;
        sim.Client.MaxFramesPerPoll = 1;
        sim.Wire.ServerSend(Say("a"), Say("b"));
        while (sim.Client.Send(new Ping())) { }
        sim.Run(1);
        sim.Expect("a, b, SendQueueFull");

        sim = Connected();
        sim.Wire.ServerSend(Say("kicked"));
        sim.Wire.Failure = SocketError.ConnectionReset;
        sim.Client.Send(new Ping());
        sim.Client.Flush();
        True(!sim.Client.Send(new Ping()));
        sim.Run(1);
        sim.Expect("kicked, SocketFailed");
    }
}
