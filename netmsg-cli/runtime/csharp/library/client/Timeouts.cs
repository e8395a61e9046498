namespace Netmsg.Internal
{
    using System;

    /// <summary>
    /// A timeout for work that advances only when it is polled, such as connecting. It starts at the first
    /// poll, and the gap between two polls counts as a quarter of the limit at most. So a scene load, or a
    /// phone that pauses the app, cannot use it up.
    /// </summary>
    internal sealed class PolledTimeout
    {
        private const int FewestGaps = 4;

        private TimeSpan limit;
        private TimeSpan? lastPoll;

        public PolledTimeout(TimeSpan limit)
        {
            this.limit = limit;
        }

        public TimeSpan Elapsed { get; private set; }

        public bool IsOver => Elapsed >= limit;

        /// <summary>Starts again at the next poll.</summary>
        public void Reset(TimeSpan newLimit)
        {
            limit = newLimit;
            lastPoll = null;
            Elapsed = TimeSpan.Zero;
        }

        public void Advance(TimeSpan now)
        {
            TimeSpan gap = now - (lastPoll ?? now);
            Elapsed += TimeSpan.FromTicks(Math.Min(gap.Ticks, limit.Ticks / FewestGaps + 1));
            lastPoll = now;
        }
    }

    /// <summary>
    /// A wait for something from the server. When its time is up, the awaited bytes may be here already and not
    /// yet readable, as after a pause. So a grace period follows, counted from when the lateness was first seen.
    /// </summary>
    internal sealed class Wait
    {
        private TimeSpan start;
        private TimeSpan? foundLate;

        public void Restart(TimeSpan now)
        {
            start = now;
            foundLate = null;
        }

        /// <param name="lookedAt">A time from before the last read that did not find what is awaited.</param>
        /// <param name="limit">How long to wait.</param>
        /// <param name="grace">How much longer to wait after the limit has been seen to pass.</param>
        public bool IsOver(TimeSpan lookedAt, TimeSpan limit, TimeSpan grace)
        {
            if (lookedAt - start < limit) return false;
            foundLate = foundLate ?? lookedAt;
            return lookedAt - foundLate >= grace;
        }
    }
}
