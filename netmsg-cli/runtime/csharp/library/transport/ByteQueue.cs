namespace Netmsg.Internal
{
    using System;
    using System.Collections.Generic;

    /// <summary>Received bytes that wait for the game, first in, first out. It holds no memory beyond one block when empty.</summary>
    internal sealed class ByteQueue
    {
        private const int BlockSize = 16 << 10;

        private readonly Queue<byte[]> blocks = new Queue<byte[]>();
        private byte[] lastBlock;
        private int readAt;
        private int writeAt = BlockSize;

        public int Length { get; private set; }

        /// <summary>Appends the first <paramref name="count"/> of these bytes.</summary>
        public void Add(byte[] bytes, int count)
        {
            for (int done = 0, part; done < count; done += part)
            {
                if (writeAt == BlockSize)
                {
                    blocks.Enqueue(lastBlock = new byte[BlockSize]);
                    writeAt = 0;
                }
                part = Math.Min(count - done, BlockSize - writeAt);
                Buffer.BlockCopy(bytes, done, lastBlock, writeAt, part);
                writeAt += part;
            }
            Length += count;
        }

        /// <summary>Removes up to <paramref name="count"/> bytes, and returns how many. That is 0 only if the queue is empty.</summary>
        public int Take(byte[] target, int offset, int count)
        {
            if (Length == 0) return 0;
            count = Math.Min(Math.Min(count, Length), BlockSize - readAt);
            Buffer.BlockCopy(blocks.Peek(), readAt, target, offset, count);
            readAt += count;
            Length -= count;
            if (Length == 0) readAt = writeAt = 0;
            if (readAt == BlockSize)
            {
                blocks.Dequeue();
                readAt = 0;
            }
            return count;
        }
    }
}
