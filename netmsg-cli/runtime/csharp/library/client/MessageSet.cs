namespace Netmsg
{
    using System;
    using System.Collections.Generic;

    /// <summary>The messages that one side may send. Each generated set adds an event for each of its messages.</summary>
    public abstract class MessageSet
    {
        private readonly Dictionary<long, BaseMsg> reused = new Dictionary<long, BaseMsg>();
        private readonly NetReader reader;
        private readonly bool keepsUnknown;

        internal MessageSet(Framing framing, bool keepsUnknown, NetLimits limits)
        {
            SetFraming = framing;
            this.keepsUnknown = keepsUnknown;
            Limits = limits;
            reader = new NetReader(limits);
        }

        /// <summary>Raised for every message of the set, after the message's own event.</summary>
        public event Action<BaseMsg> Received;

        /// <summary>Raised for a frame whose id is not in the set. Its bytes are valid only until the handler returns.</summary>
        public event Action<Frame> UnknownReceived;

        /// <summary>
        /// Whether all messages of one type are read into the same object, which makes no garbage.
        /// A handler must then keep neither the message nor its lists and data.
        /// </summary>
        public bool ReuseMessages { get; set; }

        internal Framing SetFraming { get; }

        internal NetLimits Limits { get; }

        /// <summary>Reads a frame, and raises its events.</summary>
        /// <exception cref="NetException">The body is bad, or the id is unknown and nothing takes unknown frames.</exception>
        public void Dispatch(Frame frame) => Deliver(Decode(frame), frame);

        /// <summary>Returns null for an unknown frame, if such frames are accepted.</summary>
        internal BaseMsg Decode(Frame frame)
        {
            BaseMsg message = frame.HasId ? MessageFor(Key(frame.Group, frame.Id)) : null;
            if (message != null) reader.Read(message, frame);
            else if (UnknownReceived == null && !(keepsUnknown && frame.HasId))
                throw new NetException(NetError.UnknownId, frame.HasId ? "no message has id " + Frame.Describe(frame.Group, frame.Id) : "the header has no id to choose a message by");
            return message;
        }

        internal void Deliver(BaseMsg message, Frame frame)
        {
            if (message == null)
            {
                UnknownReceived?.Invoke(frame);
                return;
            }
            Raise(Key(frame.Group, frame.Id), message);
            Received?.Invoke(message);
        }

        internal static long Key(int group, int id) => unchecked(((long)group << 32) + id);

        internal abstract BaseMsg Create(long key);

        internal abstract void Raise(long key, BaseMsg message);

        private BaseMsg MessageFor(long key)
        {
            if (!ReuseMessages) return Create(key);
            BaseMsg message;
            if (!reused.TryGetValue(key, out message) && (message = Create(key)) != null) reused.Add(key, message);
            return message;
        }
    }
}
