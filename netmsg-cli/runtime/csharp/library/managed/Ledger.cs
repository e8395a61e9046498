namespace Netmsg.Internal
{
    using System.IO;

    /// <summary>
    /// The frames that the server has not acknowledged. Positions count the bytes of the game's frames, from the
    /// start of the connection.
    /// </summary>
    internal sealed class Ledger
    {
        // Frames are sent in batches of about this size, and control frames go between two batches.
        private const int BatchSize = 16 << 10;

        // The largest buffer that is kept once all is acknowledged.
        private const int MaxIdleCapacity = 256 << 10;

        private readonly Framing framing;
        private NetWriter frames = new NetWriter();

        // The position of the buffer's first byte.
        private long start;
        private long batchEnd;

        public Ledger(Framing framing)
        {
            this.framing = framing;
        }

        /// <summary>The position after the last frame.</summary>
        public long End => start + frames.Length;

        /// <summary>How far the current link has been written. A resume moves it back.</summary>
        public long Sent { get; private set; }

        public long Acknowledged { get; private set; }

        public bool IsInsideBatch => Sent < batchEnd;

        /// <summary>Appends whole frames.</summary>
        public void Add(byte[] bytes, int offset, int count) => frames.AppendBytes(bytes, offset, count);

        /// <summary>Sends the rest of the current batch, or else the next. Returns whether the link took all of it.</summary>
        public bool SendBatch(ITransport link)
        {
            if (!IsInsideBatch) batchEnd = FrameEndFrom(Sent, Sent + BatchSize);
            for (int count; IsInsideBatch && (count = link.Send(frames.Buffer, (int)(Sent - start), (int)(batchEnd - Sent))) > 0;) Sent += count;
            return !IsInsideBatch;
        }

        /// <summary>Frees the frames before a position.</summary>
        /// <exception cref="InvalidDataException">It is not the end of a frame that was sent.</exception>
        public void Acknowledge(long position)
        {
            if (position < Acknowledged || position > Sent || FrameEndFrom(Acknowledged, position) != position)
                throw new InvalidDataException("the server acknowledged " + position + " of " + Sent + " bytes");
            Acknowledged = position;
            // Compacting only when at least half is free keeps the total cost linear.
            if (position - start < End - position) return;
            frames.RemoveFirst((int)(position - start));
            start = position;
            if (frames.Length == 0 && frames.Buffer.Length > MaxIdleCapacity) frames = new NetWriter();
        }

        /// <summary>Its link is gone, so the rest of a batch must not go to the next one.</summary>
        public void EndBatch() => batchEnd = Sent;

        /// <summary>Goes back to the position that the server has reached.</summary>
        public void Rewind(long position)
        {
            Sent = End;
            Acknowledge(position);
            Sent = batchEnd = position;
        }

        /// <summary>The first end of a frame that is not before the goal, or else the end of all.</summary>
        private long FrameEndFrom(long position, long goal)
        {
            while (position < goal && position < End) position += framing.HeaderLength + framing.BodyLength(frames.Buffer, (int)(position - start));
            return position;
        }
    }
}
