namespace Netmsg.Internal
{
    using System;
    using System.Collections.Generic;

    /// <summary>Turns the frames of a server's sync back into whole messages, for one connection.</summary>
    internal sealed class SyncedStates
    {
        // The memory that a byte of a table counts as, and a moving number.
        private const int TableMemory = 256, MotionMemory = 12;

        private readonly Dictionary<uint, Slot> slots = new Dictionary<uint, Slot>();
        private readonly BitReader bits = new BitReader();
        private readonly Framing framing;
        private readonly NetLimits limits;
        private long memory;

        public SyncedStates(Framing framing, NetLimits limits)
        {
            this.framing = framing;
            this.limits = limits ?? NetLimits.Default;
        }

        /// <summary>Whether a control frame is one of sync, which counts as a message.</summary>
        public static bool IsSyncFrame(Frame frame)
        {
            var kind = frame.Length == 0 ? 0 : (ControlKind)frame.Buffer[frame.Offset];
            return kind >= ControlKind.Table && kind <= ControlKind.Changes;
        }

        /// <summary>The slot of a sync frame that holds a state, or -1 for a table.</summary>
        public long SlotOf(Frame frame)
        {
            bits.Begin(frame.Buffer, frame.Offset, Math.Min(frame.Length, 10));
            return (ControlKind)bits.Read(8) == ControlKind.Table ? -1L : bits.ReadCount();
        }

        /// <summary>Replaces a sync frame by its whole message, which is valid until the next call. Returns false for a table.</summary>
        public bool Expand(ref Frame frame)
        {
            try
            {
                return Read(ref frame);
            }
            catch (NetException error)
            {
                error.InType("sync");
                throw;
            }
        }

        private bool Read(ref Frame frame)
        {
            bits.Begin(frame.Buffer, frame.Offset, frame.Length);
            var kind = (ControlKind)bits.Read(8);
            uint index = bits.ReadCount();
            if (!slots.TryGetValue(index, out Slot slot) && kind == ControlKind.Table)
            {
                Claim((long)TableMemory * frame.Length);
                slot = new Slot { Group = unchecked((int)bits.Read(32)), Id = unchecked((int)bits.Read(32)) };
                slot.Patcher = new SyncPatcher(Shape.ReadTable(bits, false), bits, framing.MaxBody);
                bits.End();
                slots.Add(index, slot);
                return false;
            }
            bool isWhole = kind == ControlKind.Whole;
            if (slot == null || !isWhole && (kind != ControlKind.Changes || !slot.HasState)) throw bits.Malformed("a frame is out of turn");
            long span = isWhole ? 1 : bits.ReadCount() + 1L;
            if (span > byte.MaxValue) throw bits.Malformed("a baseline is over 255 syncs old");

            Patcher patcher = slot.Patcher;
            patcher.Motion.Begin((int)span);
            patcher.Patch(isWhole);
            patcher.Motion.Reserve(patcher.State.Array.Length / 2);
            slot.HasState = true;
            // Its buffers do not shrink, so a state counts as the most that it has ever taken.
            long needed = patcher.State.Length + (long)MotionMemory * patcher.Motion.Count;
            if (needed > slot.Memory) slot.Memory += Claim(needed - slot.Memory);

            // The game may be given the frame's bytes, so they are a copy.
            slot.Copy = slot.Copy != null && slot.Copy.Length >= patcher.State.Array.Length ? slot.Copy : new byte[patcher.State.Array.Length];
            Buffer.BlockCopy(patcher.State.Array, 0, slot.Copy, 0, patcher.State.Length);
            frame = new Frame(slot.Group, slot.Id, slot.Copy, 0, patcher.State.Length);
            return true;
        }

        private long Claim(long bytes)
        {
            memory += bytes;
            if (memory > limits.MaxMemory) throw new NetException(NetError.MemoryLimit, "the states need more than the memory limit of " + limits.MaxMemory + " bytes");
            return bytes;
        }

        private sealed class Slot
        {
            public int Group, Id;
            public Patcher Patcher;
            public bool HasState;
            public long Memory;
            public byte[] Copy;
        }
    }
}
