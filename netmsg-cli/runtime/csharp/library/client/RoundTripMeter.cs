namespace Netmsg.Internal
{
    using System;

    /// <summary>Measures the round-trip time from heartbeats that are requests, and their replies.</summary>
    internal sealed class RoundTripMeter
    {
        // How many heartbeats may wait for a reply at once, since a round trip can be longer than the interval.
        private const int Remembered = 8;

        // Each sample moves the average by one eighth of the difference, as in TCP.
        private const int Smoothing = 8;

        private readonly uint[] ids = new uint[Remembered];
        private readonly TimeSpan[] sentAt = new TimeSpan[Remembered];
        private int nextSlot;
        private Type requestType, replyType;

        /// <summary>The smoothed time, or null before the first sample.</summary>
        public TimeSpan? Smoothed { get; private set; }

        public void NoteSent(INetRequest heartbeat, TimeSpan now)
        {
            if (heartbeat.GetType() != requestType)
            {
                requestType = heartbeat.GetType();
                replyType = heartbeat.NewReply().GetType();
            }
            ids[nextSlot] = heartbeat.RequestId;
            sentAt[nextSlot] = now;
            nextSlot = (nextSlot + 1) % Remembered;
        }

        /// <summary>Takes a sample if the message answers a remembered heartbeat.</summary>
        public void NoteReceived(BaseMsg message, TimeSpan now)
        {
            if (replyType == null || message == null || message.GetType() != replyType) return;
            uint id = ((INetRequestId)message).RequestId;
            for (int slot = 0; slot < Remembered; slot++)
            {
                if (id == 0 || ids[slot] != id) continue;
                ids[slot] = 0;
                TimeSpan sample = now - sentAt[slot], average = Smoothed ?? sample;
                Smoothed = average + TimeSpan.FromTicks((sample - average).Ticks / Smoothing);
            }
        }

        /// <summary>Forgets the unanswered heartbeats, because their replies would measure the game's own delay.</summary>
        public void ForgetUnanswered() => Array.Clear(ids, 0, Remembered);

        public void Reset()
        {
            ForgetUnanswered();
            Smoothed = null;
        }
    }
}
