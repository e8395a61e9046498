using System;
using System.Collections.Generic;
using System.Linq;
using System.Net.Sockets;
using System.Threading;
using System.Threading.Tasks;
using Netmsg;
using static Check;
using static Simulation;

/// <summary>Calls and the round-trip time, in simulated time.</summary>
static class CallChecks
{
    public static void RepliesComeOutOfOrderAndKeepTheirPlaceAmongOtherMessages()
    {
        var sim = Connected();
        sim.Set.ReuseMessages = true;
        Task<LoginReply> first = LogIn(sim, "first"), second = LogIn(sim, "second");
        Equal("1 2", string.Join(" ", sim.Wire.ServerRead().Select(login => ((Login)login).request)));
        sim.Wire.ServerSend(Say("a"), Reply(2, "two"), Say("b"), Reply(1, "one"), Say("c"));
        sim.Stall(1);
        sim.Expect("");
        sim.Run(Tick);
        sim.Expect("a, second got two, b, first got one, c");
        Equal("one two", first.Result.name + " " + second.Result.name);
    }

    public static void AHandlerAddedAfterAnAwaitGetsTheNextMessageUnderUnitysContext()
    {
        SynchronizationContext.SetSynchronizationContext(new NextFrameContext());
        var sim = Connected();
        Func<Task> script = async () =>
        {
            await LogIn(sim, "first");
            sim.Set.OnPing += ping => sim.Log("handled");
        };
        _ = script();
        sim.Wire.ServerSend(Reply(1, "one"), new Ping());
        sim.Client.Poll();
        SynchronizationContext.SetSynchronizationContext(null);
        sim.Expect("first got one, handled, Ping");
    }

    public static void AWrongLateOrRepeatedReplyIsAnOrdinaryMessage()
    {
        var sim = Connected();
        _ = LogIn(sim, "first");
        sim.Wire.ServerSend(Reply(2, ""), new BeatReply { request = 1 });
        sim.Run(5 - Tick);
        sim.Expect("LoginReply, BeatReply");
        sim.Run(Tick);
        sim.Expect("first failed: no LoginReply came within 5000 ms");
        _ = LogIn(sim, "second");
        sim.Wire.ServerSend(Reply(1, "late"), Reply(2, "two"), Reply(2, "again"));
        sim.Run(Tick);
        sim.Expect("LoginReply, second got two, LoginReply");
    }

    public static void AStallOrABacklogDoesNotTimeOutAReplyThatHasArrived()
    {
        var sim = new Simulation { Prepare = wire => wire.Accepts = false };
        sim.Client.Connect("game.test", 1);
        _ = LogIn(sim, "early");
        sim.Freeze(60);
        sim.Wire.Accepts = true;
        sim.Run(1);
        sim.Client.MaxFramesPerPoll = 1;
        sim.Wire.ServerSend(Say("a"), Say("b"), Reply(1, "one"));
        sim.Freeze(60);
        sim.Run(1);
        sim.Expect("connected, a, b, early got one");
    }

    public static void AnEndlessBacklogAtMostDoublesTheTimeout()
    {
        var sim = Connected();
        sim.Client.MaxFramesPerPoll = 1;
        sim.Server = () => sim.Wire.ServerSend(new Ping(), new Ping());
        Task<LoginReply> call = sim.Client.Call(new Login(), Seconds(5));
        sim.Run(10);
        True(call.Exception.InnerException is TimeoutException);
    }

    public static void NoCallOutlivesItsConnection()
    {
        var ends = new Dictionary<DisconnectReason, Action<Simulation>>
        {
            { DisconnectReason.Requested, sim => sim.Client.Dispose() },
            { DisconnectReason.ClosedByServer, sim => sim.Wire.ServerClosed = true },
            { DisconnectReason.SocketFailed, sim => sim.Wire.Failure = SocketError.ConnectionReset },
            { DisconnectReason.TimedOut, sim => sim.Client.IdleTimeout = Seconds(0.5) },
        };
        foreach (var end in ends)
        {
            var sim = Connected();
            Task<LoginReply> call = sim.Client.Call(new Login(), Timeout.InfiniteTimeSpan);
            end.Value(sim);
            sim.Run(1);
            Equal(end.Key, ((NetDisconnectedException)call.Exception.InnerException).Reason);
            call = sim.Client.Call(new Login(), Seconds(1));
            Equal(null, ((NetDisconnectedException)call.Exception.InnerException).Reason);
        }
    }

    public static void CodeAfterAnAwaitMayCallAgainOrDisconnect()
    {
        var sim = Connected();
        Func<Task> script = async () =>
        {
            await LogIn(sim, "first");
            _ = LogIn(sim, "second");
            sim.Client.Disconnect();
        };
        Task done = script();
        sim.Wire.ServerSend(Reply(1, "one"), Say("unheard"));
        sim.Run(1);
        sim.Expect("first got one, second failed: the connection ended before the reply came: Requested, Requested");
        Equal(TaskStatus.RanToCompletion, done.Status);
    }

    public static void ACallThatCanNeverSucceedIsRefusedAtOnce()
    {
        var client = new NetClient(new ClientMsg(), ClientMsg.Framing);
        True(Throws<ArgumentException>(() => client.Call(new Login(), Seconds(1))).Message.StartsWith("its reply, LoginReply, is not in the set"));
        Throws<ArgumentOutOfRangeException>(() => Connected().Client.Call(new Login(), Seconds(-1)));
    }

    public static void IdsSkipZeroAndThoseInUse()
    {
        var calls = new Netmsg.Internal.PendingCalls(new ServerMsg());
        calls.Add(calls.Prepare<LoginReply>(new Login(), Seconds(1)), TimeSpan.Zero);
        calls.LastId = uint.MaxValue;
        Equal(2u, calls.NextId());
    }

    public static void HeartbeatsThatAreRequestsGiveASmoothedRoundTripTime()
    {
        var sim = Connected();
        sim.Client.Heartbeat = new Beat();
        sim.Run(2.1);
        Equal(null, sim.Client.RoundTripTime);
        AnswerBeat(sim, 1);
        Equal(Seconds(0.12), sim.Client.RoundTripTime);

        // The reply comes after the next heartbeat has left, and then once more: 0.12 + (2.52 - 0.12) / 8.
        sim.Run(4.38);
        AnswerBeat(sim, 2);
        AnswerBeat(sim, 2);
        Equal(Seconds(0.42), sim.Client.RoundTripTime);

        sim.Freeze(11);
        AnswerBeat(sim, 3);
        Equal(Seconds(0.42), sim.Client.RoundTripTime);
        sim.Client.Disconnect();
        Equal(null, sim.Client.RoundTripTime);
    }

    static void AnswerBeat(Simulation sim, uint request)
    {
        sim.Wire.ServerSend(new BeatReply { request = request });
        sim.Run(Tick);
        sim.Expect("BeatReply");
    }

    static LoginReply Reply(uint request, string name) => new LoginReply { request = request, name = name };

    static async Task<LoginReply> LogIn(Simulation sim, string label)
    {
        try
        {
            LoginReply reply = await sim.Client.Call(new Login(), Seconds(5));
            sim.Log(label + " got " + reply.name);
            return reply;
        }
        catch (Exception error)
        {
            sim.Log(label + " failed: " + error.Message);
            return null;
        }
    }

    /// <summary>Like Unity's, it keeps posted work for a later frame. Here that frame never comes.</summary>
    sealed class NextFrameContext : SynchronizationContext
    {
        public override void Post(SendOrPostCallback work, object state) { }
    }
}
