using System;
using System.Collections.Generic;
using System.Linq;
using System.Net.Sockets;
using System.Threading.Tasks;
using Netmsg;
using static Check;
using static Simulation;

/// <summary>Timeouts, scene loads and paused delivery, in simulated time.</summary>
static class StallChecks
{
    public static void StallsDoNotUseUpTheConnectTimeout()
    {
        var sim = new Simulation { Prepare = wire => wire.Accepts = false };
        sim.Client.Connect("game.test", 1);
        sim.Freeze(60);
        sim.Run(10);
        sim.Expect("");
        sim.Run(Tick);
        sim.Expect("ConnectFailed");

        sim.Client.Connect("game.test", 1);
        sim.Run(1);
        sim.Freeze(60);
        sim.Run(1);
        sim.Wire.Accepts = true;
        sim.Run(Tick);
        sim.Expect("connected");
    }

    public static void SilenceASlowLinkAndAPauseDoNotUseUpTheStallTimeout()
    {
        var sim = Connected(wire => wire.Window = 1);
        sim.Client.StallTimeout = Seconds(1);
        sim.Run(5);
        for (int step = 0; step < 20; step++)
        {
            sim.Client.Send(Say("the backlog grows"));
            sim.Run(0.9);
            sim.Wire.ServerRead();
        }
        sim.Run(Tick);
        sim.Freeze(600);
        sim.Run(0.7);
        sim.Expect("");
    }

    public static void TheIdleTimeoutLooksAtTheSocketFirst()
    {
        var sim = Connected();
        sim.Client.IdleTimeout = Seconds(10);
        sim.Wire.ServerSend(new Ping());
        sim.Freeze(60);
        sim.Run(10);
        sim.Expect("Ping");
        sim.Run(Tick);
        sim.Expect("TimedOut");
    }

    public static void ATransportThatReadsInTheBackgroundGetsTimeToCatchUp()
    {
        var sim = Connected(wire => wire.ReceiveLag = Seconds(0.2));
        sim.Client.IdleTimeout = Seconds(10);
        sim.Freeze(60);
        sim.Run(0.1);
        sim.Wire.ServerSend(new Ping());
        sim.Run(10.2);
        sim.Expect("Ping");
        sim.Run(Tick);
        sim.Expect("TimedOut");
    }

    public static void ASlowHandlerIsNoSilenceOfTheServer()
    {
        var sim = Connected();
        sim.Client.IdleTimeout = Seconds(10);
        sim.Set.OnPing += ping => sim.Freeze(11);
        sim.Wire.ServerSend(new Ping());
        sim.Run(1);
        sim.Expect("Ping");
    }

    public static void HeartbeatsGoOnDuringASceneLoadOnlyIfAskedAndOnlyUpToTheLimit()
    {
        var sim = Connected();
        sim.Client.Heartbeat = new Ping();
        sim.Stall(11);
        True(sim.Wire.ServerRead().Count == 0 && sim.Threads == 0);

        sim = Connected();
        sim.Client.Heartbeat = new Beat();
        sim.Client.BackgroundHeartbeat = true;
        sim.Wire.ServerSend(Say("a"), Say("b"));
        sim.Stall(11);
        True(sim.Wire.ServerRead().Count == 5 && sim.Wire.UnreadByClient == 0);
        sim.Expect("");
        sim.Stall(300);
        True(sim.Wire.ServerRead().Count == 60 && sim.Threads == 0);
        sim.Run(Tick);
        sim.Expect("a, b");
        Equal(1, sim.Threads);
        sim.Client.BackgroundHeartbeat = false;
        sim.Stall(Tick);
        Equal(0, sim.Threads);
    }

    public static void HeartbeatsGoOnDuringALoadInAHandlerOrWhileConnecting()
    {
        var sim = new Simulation { Prepare = wire => wire.Accepts = false };
        sim.Client.Heartbeat = new Ping();
        sim.Client.BackgroundHeartbeat = true;
        sim.Client.Connect("game.test", 1);
        sim.Client.Poll();
        sim.Wire.Accepts = true;
        sim.Stall(11);
        Equal(5, sim.Wire.ServerRead().Count);

        sim.Set.OnText += text => sim.Stall(11);
        sim.Wire.ServerSend(Say("load"));
        sim.Client.Poll();
        sim.Expect("connected, load");
        Equal(10, sim.Wire.ServerRead().Count);
    }

    public static void AHandlerPausesDeliveryAndEverythingWaitsInOrder()
    {
        var sim = Connected();
        sim.Client.Heartbeat = new Ping();
        sim.Client.IdleTimeout = Seconds(3);
        sim.Set.OnText += text => sim.Client.DeliveryPaused = text.text == "load";
        Task<LoginReply> call = sim.Client.Call(new Login(), Seconds(1));
        sim.Wire.ServerSend(Say("load"), Say("spawn"), new LoginReply { request = 1 });
        sim.Run(11);
        sim.Expect("load");
        True(!call.IsCompleted && sim.Wire.ServerRead().Count(message => message is Ping) == 5);

        sim.Wire.ServerSend(Say("bye"));
        sim.Wire.ServerClosed = true;
        sim.Run(1);
        sim.Expect("");
        sim.Client.DeliveryPaused = false;
        sim.Run(Tick);
        sim.Expect("spawn, bye, ClosedByServer");
        Equal(TaskStatus.RanToCompletion, call.Status);
    }

    public static void APausedClientBuffersUpToItsLimitAndThenKeepsToItsBudget()
    {
        var sim = Connected();
        sim.Client.MaxBufferedBytes = 50000;
        sim.Client.MaxBytesPerPoll = 10000;
        sim.Client.DeliveryPaused = true;
        var texts = new List<string>();
        sim.Set.OnText += text => texts.Add(text.text);
        List<string> sent = Enumerable.Range(0, 80).Select(i => i.ToString().PadLeft(992)).ToList();
        sent.ForEach(text => sim.Wire.ServerSend(Say(text)));
        sim.Run(1);
        Equal(30000, sim.Wire.UnreadByClient);
        sim.Client.DeliveryPaused = false;
        sim.Run(Tick);
        Equal(10, texts.Count);
        sim.Run(1);
        True(texts.SequenceEqual(sent));
    }
}
