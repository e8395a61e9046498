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
            ControlKind kind = ControlReader.KindOf(frame);
            return kind >= ControlKind.Table && kind <= ControlKind.Numbered;
        }

        /// <summary>The slot of a sync frame that holds a state, or -1 for a table.</summary>
        public long SlotOf(Frame frame)
        {
            StateHeader header = StateHeader.Read(frame, bits);
            return header.Kind == ControlKind.Table ? -1L : header.Slot;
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
            StateHeader header = StateHeader.Read(frame, bits);
            if (!slots.TryGetValue(header.Slot, out Slot slot) && header.Kind == ControlKind.Table && header.Number == null)
            {
                Claim((long)TableMemory * frame.Length);
                slot = new Slot { Group = unchecked((int)bits.Read(32)), Id = unchecked((int)bits.Read(32)) };
                slot.Patcher = new SyncPatcher(Shape.ReadTable(bits, false), bits, framing.MaxBody);
                bits.End();
                slots.Add(header.Slot, slot);
                return false;
            }
            bool isWhole = header.Kind == ControlKind.Whole;
            if (slot == null || !isWhole && header.Kind != ControlKind.Changes) throw bits.Malformed("a frame is out of turn");
            memory -= slot.Baselines.Memory;
            if (!FindBaseline(slot, header, isWhole)) throw bits.Malformed("a frame is out of turn");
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
            if (header.Number != null) slot.Baselines.Add(header.Number.Value, patcher, needed);
            Claim(slot.Baselines.Memory);

            // The game may be given the frame's bytes, so they are a copy.
            slot.Copy = slot.Copy != null && slot.Copy.Length >= patcher.State.Array.Length ? slot.Copy : new byte[patcher.State.Array.Length];
            Buffer.BlockCopy(patcher.State.Array, 0, slot.Copy, 0, patcher.State.Length);
            frame = new Frame(slot.Group, slot.Id, slot.Copy, 0, patcher.State.Length);
            return true;
        }

        /// <summary>Gives the patcher the state that a frame builds on. Returns false if that is missing.</summary>
        private static bool FindBaseline(Slot slot, StateHeader header, bool isWhole)
        {
            if (header.Back > 0) return slot.Baselines.Restore(unchecked(header.Number.Value - (uint)header.Back), slot.Patcher);
            slot.Baselines.Clear();
            return isWhole || slot.HasState && header.Number == null;
        }

        private long Claim(long bytes)
        {
            memory += bytes;
            if (memory > limits.MaxMemory) throw new NetException(NetError.MemoryLimit, "the states need more than the memory limit of " + limits.MaxMemory + " bytes");
            return bytes;
        }

        private sealed class Slot
        {
            public readonly Baselines Baselines = new Baselines();
            public int Group, Id;
            public Patcher Patcher;
            public bool HasState;
            public long Memory;
            public byte[] Copy;
        }
    }
}
