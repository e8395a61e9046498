namespace Netmsg
{
    using System;
    using System.Threading;
    using System.Threading.Tasks;
    using Netmsg.Internal;

    public sealed partial class NetClient
    {
        private readonly RoundTripMeter roundTrips = new RoundTripMeter();
        private TimeSpan lastHeartbeat;
        private StallGuard stallGuard;

        // The heartbeat, encoded for the background thread. Null when it must be encoded again.
        private byte[] heartbeatFrame;

        /// <summary>The number of bytes that wait to be sent.</summary>
        public int QueuedBytes => connection == null ? 0 : connection.QueuedBytes;

        /// <summary>
        /// The smoothed round-trip time, including the wait for the next Poll. With a raw protocol it is null unless
        /// <see cref="Heartbeat"/> is a request and the server has answered one on this connection.
        /// </summary>
        public TimeSpan? RoundTripTime => connection?.RoundTrip ?? roundTrips.Smoothed;

        /// <summary>Queues a message, generated or hand-written, for the next Poll or Flush.</summary>
        /// <returns>False if the client is disconnected or reconnecting, or if the queue is full, which ends the connection.</returns>
        /// <exception cref="NetException">The message cannot be encoded. The connection is unharmed.</exception>
        public bool Send(BaseMsg message)
        {
            return connection != null && State != ClientState.Reconnecting && connection.Send(message, MaxQueuedBytes);
        }

        /// <summary>
        /// Sends a message that may be lost, such as this frame's input. It leaves at once in a datagram, or else is
        /// queued as by Send. It is never delivered after a later one of its id.
        /// </summary>
        /// <returns>False if it was dropped, as while the client connects or resumes, or when much is queued.</returns>
        /// <exception cref="NetException">The message cannot be encoded. The connection is unharmed.</exception>
        public bool SendUnreliable(BaseMsg message) => State == ClientState.Connected && connection.SendUnreliable(message, MaxQueuedBytes);

        /// <summary>Sends what is queued now, as far as the transport accepts it.</summary>
        public void Flush() => connection?.Flush();

        /// <summary>
        /// Sends a request at once, after filling in its id, and returns a task for the reply. The task completes inside
        /// Poll, so await it: blocking on it would wait for ever. Any number of calls may be waiting.
        /// </summary>
        /// <param name="request">A message that names its reply in the protocol.</param>
        /// <param name="timeout">How long to wait for the reply, or Timeout.InfiniteTimeSpan.</param>
        /// <returns>The reply, which handlers do not see. The task fails with TimeoutException or <see cref="NetDisconnectedException"/>.</returns>
        /// <exception cref="ArgumentException">The reply is not in the set that this client receives.</exception>
        /// <exception cref="NetException">The request cannot be encoded. The connection is unharmed.</exception>
        public Task<TReply> Call<TReply>(INetRequest<TReply> request, TimeSpan timeout) where TReply : BaseMsg
        {
            if (request == null) throw new ArgumentNullException(nameof(request));
            if (!(request is INetRequest)) throw new ArgumentException("only generated messages can be requests", nameof(request));
            if (timeout == Timeout.InfiniteTimeSpan) timeout = TimeSpan.MaxValue;
            if (timeout < TimeSpan.Zero) throw new ArgumentOutOfRangeException(nameof(timeout), "the timeout is negative");
            PendingCall<TReply> call = calls.Prepare<TReply>((INetRequest)request, timeout);
            if (Send((BaseMsg)request)) calls.Add(call, platform.Now);
            else call.Fail(new NetDisconnectedException(connection?.EndReason, connection?.EndCause));
            // Without this, a long frame could use up the timeout before the request has left.
            Flush();
            return call.Task;
        }

        private void SendHeartbeatIfDue(TimeSpan now)
        {
            if (heartbeat == null || now - lastHeartbeat < HeartbeatInterval) return;
            lastHeartbeat = now;
            heartbeatFrame = null;
            var request = heartbeat as INetRequest;
            if (request != null)
            {
                request.RequestId = calls.NextId();
                roundTrips.NoteSent(request, now);
            }
            Send(heartbeat);
            // A handler that takes long must not hold it back.
            Flush();
        }

        private void RenewStallGuard()
        {
            if (!backgroundHeartbeat && !IsManaged || connection == null)
            {
                StopStallGuard();
                return;
            }
            if (heartbeat != null && heartbeatFrame == null)
            {
                // With id 0, the replies to background heartbeats match no call and give no round-trip time.
                if (heartbeat is INetRequest) ((INetRequest)heartbeat).RequestId = 0;
                heartbeatFrame = Wire.Encode(heartbeat, outgoing).ToArray();
            }
            stallGuard = stallGuard ?? new StallGuard(connection, platform);
            stallGuard.Renew(platform.Now, lastHeartbeat, new StallGuard.Settings
            {
                // After a reconnect, nothing may reach the server ahead of the login that Connected sends.
                HeartbeatFrame = backgroundHeartbeat && State != ClientState.Reconnecting ? heartbeatFrame : null,
                HeartbeatInterval = HeartbeatInterval, MaxStall = MaxStall, MaxBufferedBytes = MaxBufferedBytes,
            });
        }

        private void StopStallGuard()
        {
            stallGuard?.Stop();
            stallGuard = null;
        }
    }
}
