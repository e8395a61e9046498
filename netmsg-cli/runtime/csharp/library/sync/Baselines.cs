namespace Netmsg.Internal
{
    using System;
    using System.Collections.Generic;

    /// <summary>Copies of the numbered states of one slot that later ones may build on. It reuses their memory.</summary>
    internal sealed class Baselines
    {
        // The most memory of the copies that wait to be reused.
        private const int MaxSpareMemory = 4 << 20;

        // The oldest comes first.
        private readonly List<Copy> held = new List<Copy>();
        private readonly Stack<Copy> spare = new Stack<Copy>();
        private long spareMemory;

        public long Memory { get; private set; }

        public void Clear() => DropFirst(held.Count);

        /// <summary>Makes a state the patcher's own, and drops the earlier ones. Returns false if it is missing or too old.</summary>
        public bool Restore(uint number, Patcher patcher)
        {
            int index = 0;
            while (index < held.Count && held[index].Number != number) index++;
            if (index == held.Count || held.Count - index > byte.MaxValue) return false;
            DropFirst(index);
            patcher.State.CopyFrom(held[0].State);
            patcher.Motion.CopyFrom(held[0].Motion);
            return true;
        }

        /// <summary>Keeps the patcher's state, which takes so much memory.</summary>
        public void Add(uint number, Patcher patcher, long memory)
        {
            Copy copy = spare.Count > 0 ? spare.Pop() : new Copy();
            spareMemory -= copy.Memory;
            copy.Number = number;
            copy.State.CopyFrom(patcher.State);
            copy.Motion.CopyFrom(patcher.Motion);
            Memory += copy.Memory = Math.Max(copy.Memory, memory);
            held.Add(copy);
        }

        private void DropFirst(int count)
        {
            for (int index = 0; index < count; index++)
            {
                Copy copy = held[index];
                Memory -= copy.Memory;
                if (spareMemory + copy.Memory > MaxSpareMemory) continue;
                spareMemory += copy.Memory;
                spare.Push(copy);
            }
            held.RemoveRange(0, count);
        }

        private sealed class Copy
        {
            public readonly StateBytes State = new StateBytes(int.MaxValue);
            public readonly Motion Motion = new Motion();
            public uint Number;
            public long Memory;
        }
    }
}
