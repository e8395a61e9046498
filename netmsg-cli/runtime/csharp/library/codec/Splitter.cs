namespace Netmsg
{
    using System;

    /// <summary>
    /// Cuts a stream into frames, however its bytes were joined or split on the way. Its memory
    /// grows with the bytes that have arrived, never with a length that a header claims.
    /// </summary>
    public sealed class Splitter
    {
        // The largest buffer that is kept after the frame that needed it is gone.
        private const int MaxIdleCapacity = 128 << 10;

        private readonly Framing framing;
        private byte[] buffer = Array.Empty<byte>();
        private int start;
        private int end;
        private bool isBroken;

        /// <summary>Creates a splitter for this header, or by default for <see cref="Framing.IdLen"/>.</summary>
        public Splitter(Framing framing = null)
        {
            this.framing = framing ?? Framing.IdLen;
        }

        /// <summary>Adds bytes of the stream. After an invalid header, they are dropped.</summary>
        public void Push(byte[] bytes, int offset, int length)
        {
            Wire.CheckRange(bytes, offset, length);
            if (isBroken) return;
            MakeRoom(length);
            Buffer.BlockCopy(bytes, offset, buffer, end, length);
            end += length;
        }

        /// <summary>Returns the next whole frame, which is valid until the next call, or false if more bytes are needed.</summary>
        /// <exception cref="NetException">A length is negative or too large. The stream cannot be read further, and every later call throws too.</exception>
        public bool TryNext(out Frame frame)
        {
            // Stays set if the header throws.
            isBroken = true;
            bool whole = framing.TryReadFrame(buffer, start, end - start, out frame);
            isBroken = false;
            if (whole) start = frame.Offset + frame.Length;
            else if (buffer.Length > MaxIdleCapacity && end - start < buffer.Length / 8) MoveTo(new byte[2 * (end - start)]);
            return whole;
        }

        /// <summary>Checks that the stream may end here. Whole frames that were not taken do not matter.</summary>
        /// <exception cref="NetException">A frame was cut short, or a header was invalid.</exception>
        public void Finish()
        {
            int at = start;
            Frame frame;
            while (framing.TryReadFrame(buffer, at, end - at, out frame)) at = frame.Offset + frame.Length;
            if (at == end) return;
            bool inHeader = end - at < framing.HeaderLength;
            int needed = framing.HeaderLength + (inHeader ? 0 : framing.BodyLength(buffer, at));
            throw new NetException(NetError.Truncated, (inHeader ? "frame header" : "frame") + " cut short: " + (end - at) + " of " + needed + " bytes");
        }

        /// <summary>Reads a frame that waits, without taking it. `skipped` counts the bytes before it, and is moved past it.</summary>
        internal bool TryPeek(ref int skipped, out Frame frame)
        {
            if (!framing.TryReadFrame(buffer, start + skipped, end - start - skipped, out frame)) return false;
            skipped = frame.Offset + frame.Length - start;
            return true;
        }

        // Bytes are moved within the buffer only if at least as many have been consumed, so the
        // total cost stays linear.
        private void MakeRoom(int incoming)
        {
            if (start == end) start = end = 0;
            if (incoming <= buffer.Length - end) return;
            int pending = end - start, needed = checked(pending + incoming);
            bool fits = needed <= buffer.Length && start >= pending;
            MoveTo(fits ? buffer : new byte[Math.Max(needed, (int)Math.Min(2L * needed, int.MaxValue / 4 * 3))]);
        }

        private void MoveTo(byte[] target)
        {
            Buffer.BlockCopy(buffer, start, target, 0, end - start);
            buffer = target;
            end -= start;
            start = 0;
        }
    }
}
