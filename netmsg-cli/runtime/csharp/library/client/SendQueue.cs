namespace Netmsg.Internal
{
    using System;
    using System.Collections.Generic;

    /// <summary>Frames that the transport has not accepted yet.</summary>
    internal sealed class SendQueue
    {
        // The largest buffer that is kept once the queue is empty.
        private const int MaxIdleCapacity = 128 << 10;

        private readonly ITransport transport;
        private readonly ManagedTransport managed;
        private readonly NetLimits limits;

        // The length of each queued frame, if the transport sends each as a message. Otherwise null.
        private Queue<int> frameLengths;
        private NetWriter writer;
        private int sent;

        public SendQueue(ITransport transport, NetLimits limits)
        {
            this.transport = transport;
            managed = transport as ManagedTransport;
            this.limits = limits;
            writer = new NetWriter(limits);
            if (transport.SendsMessages) frameLengths = new Queue<int>();
        }

        public int Length => writer.Length - sent;

        /// <summary>All the bytes that the transport has ever accepted.</summary>
        public long TotalSent { get; private set; }

        public void Add(BaseMsg message, Framing framing)
        {
            int start = writer.Length;
            Write(message, framing, start);
            NoteFrame(writer.Length - start);
        }

        /// <summary>Sends a message in a datagram, or else queues it if that is allowed. Returns whether it did either.</summary>
        public bool AddUnreliable(BaseMsg message, Framing framing, bool mayQueue)
        {
            int start = writer.Length;
            managed?.Datagrams.WriteNextNumber(writer);
            Write(message, framing, start);
            bool isSent = managed != null && managed.Datagrams.TrySend(writer.Buffer, start, writer.Length - start);
            if (isSent || !mayQueue) writer.Truncate(start);
            NoteFrame(writer.Length - start);
            return isSent || mayQueue;
        }

        public void Add(byte[] frame)
        {
            writer.AppendBytes(frame);
            NoteFrame(frame.Length);
        }

        /// <summary>Sends as much as the transport accepts. The transport's exception passes through.</summary>
        public void Flush()
        {
            // Which of several URLs has won is known only now.
            if (!transport.SendsMessages) frameLengths = null;
            while (Length > 0)
            {
                int count = transport.Send(writer.Buffer, sent, frameLengths == null ? Length : frameLengths.Peek());
                if (count == 0) break;
                frameLengths?.Dequeue();
                sent += count;
                TotalSent += count;
            }
            // Compacting only when at least half has been sent keeps the total cost linear.
            if (sent == 0 || sent < Length) return;
            writer.RemoveFirst(sent);
            sent = 0;
            if (Length == 0 && writer.Buffer.Length > MaxIdleCapacity) writer = new NetWriter(limits);
        }

        /// <summary>After an exception, the queue ends at `undoTo`.</summary>
        private void Write(BaseMsg message, Framing framing, int undoTo)
        {
            try
            {
                int start = writer.Length;
                writer.Write(message, framing);
                managed?.CheckFrame(writer.Buffer, start, writer.Length - start);
            }
            catch (Exception)
            {
                writer.Truncate(undoTo);
                throw;
            }
        }

        private void NoteFrame(int length)
        {
            if (length > 0) frameLengths?.Enqueue(length);
        }
    }
}
