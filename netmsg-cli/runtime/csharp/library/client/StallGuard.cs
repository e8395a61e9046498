namespace Netmsg.Internal
{
    using System;

    /// <summary>
    /// Keeps a connection alive from a background thread while the game does not call Poll, as during a scene
    /// load. It sends heartbeats, answers pings, resumes, and buffers what arrives. It never runs the game's code or reads its objects.
    /// </summary>
    internal sealed class StallGuard
    {
        /// <summary>How often the thread wakes, and how long Poll must be missing before it takes over.</summary>
        private static readonly TimeSpan StepInterval = TimeSpan.FromMilliseconds(50);

        private readonly object gate = new object();
        private readonly Connection connection;
        private readonly IPlatform platform;
        private readonly Func<bool> step;
        private Settings settings;
        private TimeSpan lastPoll;
        private TimeSpan lastHeartbeat;
        private bool isRunning;
        private bool isStopped;

        public StallGuard(Connection connection, IPlatform platform)
        {
            this.connection = connection;
            this.platform = platform;
            step = Step;
            connection.IsShared = true;
        }

        /// <summary>A copy of the client's settings, for the background thread.</summary>
        public struct Settings
        {
            public byte[] HeartbeatFrame;
            public TimeSpan HeartbeatInterval;
            public TimeSpan MaxStall;
            public int MaxBufferedBytes;
        }

        /// <summary>Notes that the game is running.</summary>
        public void Renew(TimeSpan now, TimeSpan lastHeartbeatOfGame, Settings current)
        {
            lock (gate)
            {
                settings = current;
                lastPoll = now;
                lastHeartbeat = lastHeartbeatOfGame;
                isRunning = isRunning || platform.TryRepeat(StepInterval, step, delaysExit: false);
            }
        }

        public void Stop()
        {
            lock (gate) isStopped = true;
        }

        private bool Step()
        {
            lock (gate)
            {
                TimeSpan now = platform.Now;
                isRunning = !isStopped && now - lastPoll <= settings.MaxStall;
                if (isRunning && now - lastPoll >= StepInterval && connection.PollConnect(now)) KeepAlive(now);
                return isRunning;
            }
        }

        private void KeepAlive(TimeSpan now)
        {
            if (settings.HeartbeatFrame != null && now - lastHeartbeat >= settings.HeartbeatInterval)
            {
                lastHeartbeat = now;
                connection.SendIfIdle(settings.HeartbeatFrame);
            }
            connection.Flush();
            connection.ReadAhead(settings.MaxBufferedBytes);
        }
    }
}
