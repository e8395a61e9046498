namespace Netmsg
{
    using System;
    using System.Runtime.CompilerServices;

    /// <summary>A buffer that messages are appended to. When it is reused, it allocates nothing.</summary>
    public sealed partial class NetWriter
    {
        private const int FirstCapacity = 128;
        private const int MaxCapacity = 0x7FFFFFC7;

        private readonly NetLimits limits;
        private byte[] buffer = new byte[FirstCapacity];
        private int position;
        private int depth;
        private int bodyStart;
        private int maxBody;

        /// <summary>Creates an empty buffer. The nesting limit stops a message that contains itself.</summary>
        public NetWriter(NetLimits limits = null)
        {
            this.limits = limits ?? NetLimits.Default;
        }

        /// <summary>The array that holds the bytes, from 0 to <see cref="Length"/>. A write may replace it.</summary>
        public byte[] Buffer => buffer;

        /// <summary>How many bytes have been written.</summary>
        public int Length => position;

        /// <summary>Empties the buffer, and keeps its memory.</summary>
        public void Clear()
        {
            position = 0;
        }

        /// <summary>A copy of the bytes.</summary>
        public byte[] ToArray()
        {
            var bytes = new byte[position];
            System.Buffer.BlockCopy(buffer, 0, bytes, 0, position);
            return bytes;
        }

        /// <summary>Appends a message's frame. A hand-written message writes its own header.</summary>
        /// <exception cref="NetException">It cannot be sent. The buffer is unchanged.</exception>
        public void Write(BaseMsg message, Framing framing)
        {
            if (message == null) throw new ArgumentNullException(nameof(message));
            if (framing == null) throw new ArgumentNullException(nameof(framing));
            var generated = message as INetMessage;
            if (generated == null)
            {
                AppendHandWritten(message);
                return;
            }
            int start = position;
            try
            {
                BeginBody(framing.HeaderLength, framing.MaxBody);
                generated.WriteTo(this);
                framing.WriteHeader(buffer, start, generated.GetGroup(), generated.GetID(), EndBody());
            }
            catch (NetException error)
            {
                position = start;
                error.InType(generated);
                throw;
            }
        }

        /// <summary>Appends a frame that was received, to pass it on.</summary>
        /// <exception cref="NetException">The framing cannot hold it. The buffer is unchanged.</exception>
        public void Write(Frame frame, Framing framing)
        {
            if (framing == null) throw new ArgumentNullException(nameof(framing));
            int start = position;
            try
            {
                BeginBody(framing.HeaderLength, framing.MaxBody);
                WriteBlock(frame.Buffer, frame.Offset, frame.Length);
                framing.WriteHeader(buffer, start, frame.Group, frame.Id, EndBody());
            }
            catch (NetException)
            {
                position = start;
                throw;
            }
        }

        /// <summary>Appends data, or a generated message without its header.</summary>
        /// <exception cref="NetException">It cannot be sent. The buffer is unchanged.</exception>
        public void WriteBody(BaseData data)
        {
            if (data == null) throw new ArgumentNullException(nameof(data));
            var generated = data as INetData;
            if (generated == null)
            {
                AppendHandWritten(data);
                return;
            }
            int start = position;
            try
            {
                BeginBody(0, MaxCapacity);
                generated.WriteTo(this);
            }
            catch (NetException error)
            {
                position = start;
                error.InType(generated);
                throw;
            }
        }

        /// <summary>Drops the first bytes, which have been sent.</summary>
        internal void RemoveFirst(int count)
        {
            position -= count;
            System.Buffer.BlockCopy(buffer, count, buffer, 0, position);
        }

        /// <summary>Drops the bytes from this length on.</summary>
        internal void Truncate(int length) => position = length;

        private void AppendHandWritten(BaseData data) => AppendBytes(data.Writing());

        /// <summary>Appends bytes that are encoded already.</summary>
        internal void AppendBytes(byte[] bytes) => AppendBytes(bytes, 0, bytes.Length);

        internal void AppendBytes(byte[] bytes, int offset, int count)
        {
            BeginBody(0, MaxCapacity);
            WriteBlock(bytes, offset, count);
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private void BeginBody(int headerLength, int max)
        {
            depth = 0;
            bodyStart = position + headerLength;
            maxBody = max;
            Advance(headerLength);
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private int EndBody()
        {
            if (position - bodyStart > maxBody) throw TooLarge();
            return position - bodyStart;
        }

        // Checking the frame's limit here stops a huge message before its memory is allocated.
        private void Grow(long count)
        {
            long needed = position + count;
            if (needed - bodyStart > maxBody || needed > MaxCapacity) throw TooLarge();
            Array.Resize(ref buffer, (int)Math.Min(Math.Max(needed, 2L * buffer.Length), MaxCapacity));
        }

        private NetException TooLarge()
        {
            return new NetException(NetError.FrameTooLarge, "the body is over the limit of " + maxBody + " bytes");
        }
    }
}
