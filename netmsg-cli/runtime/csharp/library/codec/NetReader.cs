namespace Netmsg
{
    using System;
    using System.Runtime.CompilerServices;

    /// <summary>Decodes into existing message objects, and reuses the lists and data that they hold.</summary>
    public sealed partial class NetReader
    {
        private readonly NetLimits limits;
        private byte[] buffer;
        private int origin;
        private int position;
        private int end;
        private int depth;
        private long memoryLeft;
        private long keptSpare;

        /// <summary>A reader that applies these limits to each message.</summary>
        public NetReader(NetLimits limits = null)
        {
            this.limits = limits ?? NetLimits.Default;
        }

        /// <summary>How many bytes of the body have been read.</summary>
        internal int Offset => position - origin;

        /// <summary>Whether the body, or the sized data being read, has ended.</summary>
        internal bool AtEnd => position == end;

        /// <summary>Reads a frame into a message, generated or hand-written.</summary>
        /// <exception cref="NetException">The frame has another message's id, or its body is malformed. The message's fields are then unspecified.</exception>
        public void Read(BaseMsg message, Frame frame)
        {
            if (message == null) throw new ArgumentNullException(nameof(message));
            var generated = message as INetMessage;
            int id = message.GetID(), group = generated == null ? frame.Group : generated.GetGroup();
            if (frame.HasId && (frame.Id != id || frame.Group != group))
                throw new NetException(NetError.UnknownId, "expected id " + Frame.Describe(group, id) + ", found " + Frame.Describe(frame.Group, frame.Id));
            // Hand-written code takes no length, so it gets a copy that ends where the body does.
            if (generated == null) message.Reading(frame.ToArray(), 0);
            else Read(generated, frame.Buffer, frame.Offset, frame.Length, generated.IsExact);
        }

        /// <summary>Reads data, or a message's body, and returns the number of bytes that it took.</summary>
        /// <exception cref="NetException">The bytes are malformed. The fields are then unspecified.</exception>
        public int ReadBody(BaseData data, byte[] bytes, int offset, int length)
        {
            if (data == null) throw new ArgumentNullException(nameof(data));
            var message = data as INetMessage;
            INetData generated = message ?? data as INetData;
            if (generated == null) return data.Reading(new Frame(0, 0, bytes, offset, length).ToArray(), 0);
            return Read(generated, bytes, offset, length, message != null && message.IsExact);
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void Begin(byte[] bytes, int offset, int length)
        {
            Wire.CheckRange(bytes, offset, length);
            buffer = bytes;
            origin = position = offset;
            end = offset + length;
            depth = 0;
            memoryLeft = limits.MaxMemory;
            keptSpare = 0;
        }

        internal int Read(INetData data, byte[] bytes, int offset, int length, bool exact)
        {
            Begin(bytes, offset, length);
            try
            {
                data.ReadFrom(this);
                if (exact && !AtEnd)
                    throw new NetException(NetError.TrailingBytes, (end - position) + " bytes left over", Offset);
            }
            catch (NetException error)
            {
                error.InType(data);
                throw;
            }
            return Offset;
        }

        internal void Enter() => limits.CheckDepth(++depth, Offset);

        internal void Leave() => depth--;

        /// <summary>Counts bytes against the memory limit, before they are allocated.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal void Claim(long bytes)
        {
            memoryLeft -= bytes;
            if (memoryLeft < 0) throw OverMemory();
        }

        private NetException OverMemory()
        {
            return new NetException(NetError.MemoryLimit, "the message needs more than the memory limit of " + limits.MaxMemory + " bytes", Offset);
        }

        private NetException Truncated(long needed, int offset)
        {
            return new NetException(NetError.Truncated, "needs " + needed + " bytes, " + (end - position) + " left", offset);
        }
    }
}
