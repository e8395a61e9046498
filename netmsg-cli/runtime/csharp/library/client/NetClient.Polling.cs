namespace Netmsg
{
    using System;
    using Netmsg.Internal;

    public sealed partial class NetClient
    {
        /// <summary>The shortest gap between two polls that counts as a stall of the game, and not as a slow frame.</summary>
        private static readonly TimeSpan Stall = TimeSpan.FromMilliseconds(250);

        private readonly Wait idle = new Wait();
        private bool isPolling;
        private TimeSpan lastPoll;
        private TimeSpan connectedAt;

        // Whether this connection has brought a whole frame.
        private bool hasHeard;

        /// <summary>
        /// Raised when a frame could not be read, and was skipped. With no handler, Poll throws the
        /// exception, unless the only fault is an unknown id.
        /// </summary>
        public event Action<NetException> FrameSkipped;

        /// <summary>Connects, delivers what has arrived, up to the limits, and sends. A handler's exception passes through, and nothing else is lost.</summary>
        public void Poll()
        {
            if (isPolling) throw new InvalidOperationException("a handler must not call Poll");
            isPolling = true;
            try
            {
                PollConnection(platform.Now);
            }
            finally
            {
                isPolling = false;
                Flush();
                connection?.CheckSendProgress(lastPoll, StallTimeout, MaxBufferedBytes);
            }
        }

        // Timeouts are judged by `now`, which is from before any read. So a pause after the read cannot cause one.
        private void PollConnection(TimeSpan now)
        {
            bool wasStalled = now - lastPoll >= Stall;
            lastPoll = now;
            if (wasStalled || DeliveryPaused) roundTrips.ForgetUnanswered();
            // Requests cannot have left while connecting, so that stall is not the server's fault.
            if (wasStalled && State == ClientState.Connecting) calls.RestartTimeouts(now);

            if (State == ClientState.Reconnecting && connection == null && now >= nextAttemptAt) connection = NewConnection(server);
            if (connection != null && State != ClientState.Connected) PollConnect(now);
            if (State != ClientState.Connected) return;
            SendHeartbeatIfDue(now);
            RenewStallGuard();
            Receive(now);
        }

        private void PollConnect(TimeSpan now)
        {
            bool isOpen = connection.PollConnect(now);
            connectedAt = lastHeartbeat = now;
            RenewStallGuard();
            if (isOpen)
            {
                State = ClientState.Connected;
                hasHeard = false;
                idle.Restart(now);
                Connected?.Invoke();
            }
            else if (connection.HasEndedUnopened) End(connection.EndReason.Value, connection.EndCause);
            else calls.FailOverdue(now, false, TimeSpan.Zero);
        }

        private void Receive(TimeSpan now)
        {
            // A handler may close this connection, and open another.
            Connection reading = connection;
            Received last = DeliverFrames(reading, now);
            if (connection != reading) return;
            if (IsResuming) idle.Restart(now);
            if (DeliveryPaused) reading.ReadAhead(MaxBufferedBytes);
            else if (last == Received.End) End(reading.EndReason.Value, reading.EndCause);
            else if (last == Received.Nothing && IdleTimeout != null && idle.IsOver(now, IdleTimeout.Value, reading.ReceiveLag)) End(DisconnectReason.TimedOut, null);
            else calls.FailOverdue(now, last != Received.Nothing, reading.ReceiveLag);
        }

        /// <summary>Returns what the last look at the connection found.</summary>
        private Received DeliverFrames(Connection reading, TimeSpan now)
        {
            int frames = 0, maxFrames = Math.Max(MaxFramesPerPoll, 1), byteBudget = Math.Max(MaxBytesPerPoll, 1);
            try
            {
                while (frames < maxFrames && connection == reading && !DeliveryPaused)
                {
                    Frame frame;
                    Received found = reading.Receive(ref byteBudget, out frame);
                    if (found != Received.Frame && found != Received.Skipped) return found;
                    frames++;
                    hasHeard = true;
                    if (found == Received.Frame) Deliver(frame, now);
                }
                return Received.BudgetUsedUp;
            }
            finally
            {
                if (frames > 0) idle.Restart(platform.Now);
            }
        }

        private void Deliver(Frame frame, TimeSpan now)
        {
            BaseMsg message;
            try
            {
                message = incoming.Decode(frame);
            }
            catch (NetException error)
            {
                // An unknown id is never thrown: a shipped client must survive the messages that a later server adds.
                bool isUnknownId = error.Kind == NetError.UnknownId && frame.HasId;
                if (FrameSkipped == null && !isUnknownId) throw;
                FrameSkipped?.Invoke(error);
                return;
            }
            roundTrips.NoteReceived(message, now);
            if (!calls.TryComplete(message, frame)) incoming.Deliver(message, frame);
        }
    }
}
