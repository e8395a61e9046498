namespace Netmsg.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Threading.Tasks;

    /// <summary>The calls that wait for a reply. Completing one runs the game's code, which may start or end others.</summary>
    internal sealed class PendingCalls
    {
        private readonly Dictionary<uint, PendingCall> calls = new Dictionary<uint, PendingCall>();
        private readonly MessageSet incoming;

        public PendingCalls(MessageSet incoming)
        {
            this.incoming = incoming;
        }

        /// <summary>The last request id. It is not reset for a new connection, so an old id cannot match a new call.</summary>
        public uint LastId { get; set; }

        /// <summary>Returns an id that no waiting call has. It is never 0, which marks a request that nobody waits for.</summary>
        public uint NextId()
        {
            do LastId = unchecked(LastId + 1);
            while (LastId == 0 || calls.ContainsKey(LastId));
            return LastId;
        }

        /// <summary>Prepares a call, and writes its id into the request.</summary>
        /// <exception cref="ArgumentException">The reply could never arrive.</exception>
        public PendingCall<TReply> Prepare<TReply>(INetRequest request, TimeSpan timeout) where TReply : BaseMsg
        {
            var reply = (INetMessage)request.NewReply();
            if (incoming.Create(MessageSet.Key(reply.GetGroup(), reply.GetID()))?.GetType() != reply.GetType())
                throw new ArgumentException("its reply, " + reply.TypeName + ", is not in the set that this client receives", nameof(request));
            request.RequestId = NextId();
            return new PendingCall<TReply> { Id = request.RequestId, EmptyReply = (BaseMsg)reply, Timeout = timeout };
        }

        public void Add(PendingCall call, TimeSpan now)
        {
            call.Wait.Restart(now);
            calls.Add(call.Id, call);
        }

        /// <summary>Completes the call that this message answers, by id and by type. Returns false if there is none.</summary>
        public bool TryComplete(BaseMsg message, Frame frame)
        {
            var reply = calls.Count == 0 ? null : message as INetRequestId;
            PendingCall call;
            if (reply == null || !calls.TryGetValue(reply.RequestId, out call) || message.GetType() != call.EmptyReply.GetType()) return false;
            // The caller keeps the reply, so it must not be the object that the set reuses.
            if (incoming.ReuseMessages) new NetReader(incoming.Limits).Read(message = call.EmptyReply, frame);
            calls.Remove(call.Id);
            call.Complete(message);
            return true;
        }

        public void RestartTimeouts(TimeSpan now)
        {
            foreach (KeyValuePair<uint, PendingCall> entry in calls) entry.Value.Wait.Restart(now);
        }

        /// <summary>Fails the calls whose time is up. While unread frames may hold its reply, a call gets its timeout once more.</summary>
        public void FailOverdue(TimeSpan lookedAt, bool hasUnreadFrames, TimeSpan receiveLag)
        {
            if (calls.Count == 0) return;
            List<PendingCall> overdue = null;
            foreach (KeyValuePair<uint, PendingCall> entry in calls)
            {
                PendingCall call = entry.Value;
                if (!call.Wait.IsOver(lookedAt, call.Timeout, hasUnreadFrames ? call.Timeout : receiveLag)) continue;
                overdue = overdue ?? new List<PendingCall>();
                overdue.Add(call);
            }
            if (overdue != null) Fail(overdue, call => new TimeoutException("no " + call.EmptyReply.GetType().Name + " came within " + call.Timeout.TotalMilliseconds + " ms"));
        }

        public void FailAll(DisconnectReason reason, Exception cause)
        {
            Fail(new List<PendingCall>(calls.Values), call => new NetDisconnectedException(reason, cause));
        }

        private void Fail(List<PendingCall> failed, Func<PendingCall, Exception> errorFor)
        {
            failed.Sort((left, right) => left.Id.CompareTo(right.Id));
            foreach (PendingCall call in failed) calls.Remove(call.Id);
            foreach (PendingCall call in failed) call.Fail(errorFor(call));
        }
    }

    internal abstract class PendingCall
    {
        public readonly Wait Wait = new Wait();
        public uint Id;
        public BaseMsg EmptyReply;
        public TimeSpan Timeout;

        public abstract void Complete(BaseMsg reply);

        public abstract void Fail(Exception error);
    }

    internal sealed class PendingCall<TReply> : PendingCall where TReply : BaseMsg
    {
        // Its continuations run at once, so code after an await sees the reply before any later message.
        private readonly TaskCompletionSource<TReply> source = new TaskCompletionSource<TReply>();

        public Task<TReply> Task => source.Task;

        public override void Complete(BaseMsg reply) => source.SetResult((TReply)reply);

        public override void Fail(Exception error) => source.SetException(error);
    }
}
