namespace Netmsg
{
    using System;

    /// <summary>Limits on the nesting and the memory of one message. The limit on a frame's size is part of its <see cref="Framing"/>.</summary>
    public sealed class NetLimits
    {
        /// <summary>The default of <see cref="MaxDepth"/>, which is far above what real messages need.</summary>
        public const int DefaultMaxDepth = 100;

        /// <summary>The default of <see cref="MaxMemory"/>, which is enough for a 1 MiB frame of ordinary types.</summary>
        public const int DefaultMaxMemory = 64 << 20;

        /// <summary>The defaults, which are those of the Rust side.</summary>
        public static readonly NetLimits Default = new NetLimits();

        // The largest MaxDepth. This many levels fit in a thread's stack, and Mono cannot tell how much is left.
        private const int HighestMaxDepth = 500;

        /// <summary>Creates custom limits. The depth may be 500 at most.</summary>
        public NetLimits(int maxDepth = DefaultMaxDepth, int maxMemory = DefaultMaxMemory)
        {
            if (maxDepth < 0 || maxDepth > HighestMaxDepth) throw new ArgumentOutOfRangeException(nameof(maxDepth));
            if (maxMemory < 0) throw new ArgumentOutOfRangeException(nameof(maxMemory));
            MaxDepth = maxDepth;
            MaxMemory = maxMemory;
        }

        /// <summary>How many boxes or collections deep a value may nest, read or written.</summary>
        public int MaxDepth { get; }

        /// <summary>About how many bytes of the heap one message may take when it is read.</summary>
        public int MaxMemory { get; }

        internal void CheckDepth(int depth, int offset)
        {
            if (depth > MaxDepth) throw TooDeep(offset);
        }

        private NetException TooDeep(int offset)
        {
            return new NetException(NetError.DepthLimit, "nests deeper than the limit of " + MaxDepth + " levels", offset);
        }
    }
}
