namespace Netmsg
{
    using System;

    /// <summary>
    /// How a <see cref="NetClient"/> reconnects. The wait doubles with each attempt, and is then shortened at random
    /// by up to half, so that the clients of a restarted server do not all come back at once.
    /// </summary>
    public sealed class NetReconnect
    {
        private const int KickCode = 1000;

        /// <summary>The longest wait before the first attempt. Default: 0.5 s.</summary>
        public TimeSpan FirstDelay { get; set; } = TimeSpan.FromSeconds(0.5);

        /// <summary>The longest wait before any attempt. Default: 30 s.</summary>
        public TimeSpan MaxDelay { get; set; } = TimeSpan.FromSeconds(30);

        /// <summary>How many attempts in a row may fail before the client gives up. Default: null, for no limit.</summary>
        public int? MaxAttempts { get; set; }

        /// <summary>Whether a connection that ended for this reason is followed by this attempt, counted from 1.</summary>
        internal bool Allows(DisconnectReason reason, int? closeCode, int attempt)
        {
            // A raw connection over TCP or TLS has no code, so any orderly close may be a kick.
            bool mayBeKick = closeCode == null ? reason == DisconnectReason.ClosedByServer : closeCode == KickCode;
            bool isUnwanted = reason == DisconnectReason.Kicked || reason == DisconnectReason.Refused || reason == DisconnectReason.Incompatible;
            return reason != DisconnectReason.Requested && !mayBeKick && !isUnwanted && attempt <= (MaxAttempts ?? int.MaxValue);
        }

        internal TimeSpan DelayBefore(int attempt, double random)
        {
            // The caps keep the arithmetic finite, whatever the settings.
            double doubled = FirstDelay.Ticks * Math.Pow(2, Math.Min(attempt - 1, 64));
            double longest = Math.Min(doubled, Math.Min(MaxDelay.Ticks, long.MaxValue / 2));
            return TimeSpan.FromTicks((long)(Math.Max(longest, 0) * (1 + random) / 2));
        }
    }
}
