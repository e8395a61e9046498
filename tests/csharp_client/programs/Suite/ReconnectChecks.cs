using System;
using System.Collections.Generic;
using System.Linq;
using System.Net.Sockets;
using System.Threading.Tasks;
using Netmsg;
using static Check;
using static Simulation;

/// <summary>Reconnecting, in simulated time.</summary>
static class ReconnectChecks
{
    public static void TheWaitsDoubleUpToTheLimitWithJitter()
    {
        var firstWaits = new HashSet<TimeSpan>();
        for (int seed = 0; seed < 20; seed++)
        {
            var sim = Lost(new NetReconnect { MaxDelay = Seconds(3), MaxAttempts = 5 });
            sim.Random = new Random(seed);
            var waits = new List<TimeSpan>();
            TimeSpan due = TimeSpan.Zero;
            sim.Client.Reconnecting += (attempt, delay) =>
            {
                waits.Add(delay);
                due = sim.Now + delay;
            };
            sim.Prepare = wire =>
            {
                True(sim.Now >= due && sim.Now <= due + Seconds(Tick));
                Refuse(wire);
            };
            sim.Run(60);
            sim.Expect("SocketFailed" + string.Concat(Enumerable.Range(1, 5).Select(attempt => ", attempt " + attempt + ", ConnectFailed")));
            double[] longest = { 0.5, 1, 2, 3, 3 };
            for (int i = 0; i < 5; i++) True(waits[i] >= Seconds(longest[i] / 2) && waits[i] <= Seconds(longest[i]));
            Equal(ClientState.Disconnected, sim.Client.State);
            firstWaits.Add(waits[0]);
        }
        True(firstWaits.Count > 15);
        True(new NetReconnect { MaxDelay = TimeSpan.MaxValue }.DelayBefore(int.MaxValue, 1) > TimeSpan.FromDays(1));
    }

    public static void ItFollowsAServerThatAcceptsNothingFor60Seconds()
    {
        var sim = Connected(wire => wire.Window = 0);
        sim.Client.Reconnect = new NetReconnect();
        sim.Client.Heartbeat = new Ping();
        sim.Client.Send(Say("stuck"));
        sim.Run(60);
        sim.Expect("");
        sim.Client.MaxFramesPerPoll = sim.Client.MaxBytesPerPoll = 1;
        sim.Wire.ServerSend(new Ping());
        sim.Run(0.2);
        sim.Expect("Ping, TimedOut, attempt 1");
    }

    public static void ItFollowsATimeoutButNeverAnOrderlyCloseOfTcp()
    {
        var sim = Connected();
        sim.Client.Reconnect = new NetReconnect();
        sim.Client.IdleTimeout = Seconds(5);
        sim.Run(6);
        sim.Expect("TimedOut, attempt 1, connected");
        sim.Wire.ServerClosed = true;
        sim.Run(60);
        sim.Expect("ClosedByServer");
        sim.Client.Connect("game.test", 1);
        sim.Run(1);
        sim.Client.Disconnect();
        sim.Run(60);
        sim.Expect("connected, Requested");
    }

    public static void NothingLeaksIntoTheNewConnection()
    {
        var sim = Connected(wire => wire.Window = 3);
        sim.Client.Reconnect = new NetReconnect();
        sim.Client.Connected += () => sim.Client.Send(Say("hello"));
        Task<LoginReply> call = sim.Client.Call(new Login(), Seconds(60));
        sim.Wire.ServerSendBytes(Bytes("06000000 0a000000 61"));
        sim.Wire.Failure = SocketError.ConnectionReset;
        sim.Prepare = wire => wire.Accepts = false;
        sim.Run(1);
        True(call.IsFaulted && sim.Transports[0].IsDisposed && sim.Transports.Count == 2);
        True(sim.Client.State == ClientState.Reconnecting && !sim.Client.Send(Say("stale")));

        sim.Wire.Accepts = true;
        sim.Wire.ServerSend(Say("fresh"));
        sim.Run(1);
        sim.Expect("SocketFailed, attempt 1, connected, fresh");
        Equal("hello", ((Text)sim.Wire.ServerRead().Single()).text);
    }

    public static void OnlyAConnectionThatWorkedStartsTheWaitsAnew()
    {
        var sim = Lost(new NetReconnect());
        sim.Run(2);
        sim.Wire.Failure = SocketError.ConnectionReset;
        sim.Run(2);
        sim.Expect("SocketFailed, attempt 1, connected, SocketFailed, attempt 2, connected");
        sim.Wire.ServerSend(new Ping());
        sim.Wire.Failure = SocketError.ConnectionReset;
        sim.Run(40);
        sim.Wire.Failure = SocketError.ConnectionReset;
        sim.Run(Tick);
        sim.Expect("Ping, SocketFailed, attempt 1, connected, SocketFailed, attempt 1");
    }

    public static void DisconnectConnectAndDisposeCancelIt()
    {
        var sim = Lost(new NetReconnect());
        sim.Client.Disconnected += (reason, error) => sim.Client.Disconnect();
        sim.Run(60);
        sim.Expect("SocketFailed, Requested");

        sim = Lost(new NetReconnect());
        sim.Prepare = wire => wire.Accepts = false;
        sim.Run(1);
        sim.Prepare = null;
        sim.Client.Connect("other.test", 1);
        sim.Run(60);
        sim.Expect("SocketFailed, attempt 1, connected");
        True(sim.Transports.Count == 3 && sim.Transports[1].IsDisposed);

        sim = Lost(new NetReconnect());
        sim.Run(Tick);
        sim.Client.Dispose();
        sim.Run(60);
        sim.Expect("SocketFailed, attempt 1");
    }

    /// <summary>A client whose next Poll finds the connection reset.</summary>
    static Simulation Lost(NetReconnect policy)
    {
        var sim = Connected();
        sim.Client.Reconnect = policy;
        sim.Wire.Failure = SocketError.ConnectionReset;
        return sim;
    }

    static void Refuse(MemoryTransport wire)
    {
        wire.Accepts = false;
        wire.Failure = SocketError.ConnectionRefused;
    }
}
