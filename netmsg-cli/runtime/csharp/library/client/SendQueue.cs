namespace Netmsg.Internal
{
    using System.Collections.Generic;

    /// <summary>Frames that the transport has not accepted yet.</summary>
    internal sealed class SendQueue
    {
        // The largest buffer that is kept once the queue is empty.
        private const int MaxIdleCapacity = 128 << 10;

        private readonly INetTransport transport;
        private readonly ManagedTransport managed;
        private readonly NetLimits limits;

        // The length of each queued frame, if the transport sends each as a message. Otherwise null.
        private readonly Queue<int> frameLengths;
        private NetWriter writer;
        private int sent;

        public SendQueue(INetTransport transport, NetLimits limits)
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
            writer.Write(message, framing);
            try
            {
                managed?.CheckFrame(writer.Buffer, start, writer.Length - start);
            }
            catch (NetException)
            {
                writer.Truncate(start);
                throw;
            }
            NoteFrame(writer.Length - start);
        }

        public void Add(byte[] frame)
        {
            writer.AppendBytes(frame);
            NoteFrame(frame.Length);
        }

        /// <summary>Sends as much as the transport accepts. The transport's exception passes through.</summary>
        public void Flush()
        {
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

        private void NoteFrame(int length)
        {
            if (length > 0) frameLengths?.Enqueue(length);
        }
    }
}
