// The baseline: a decoder's own record of the state, apart from the objects that the game sees.
// It holds numbers as they were sent, because a float does not always give the same bits again.
namespace Netmsg
{
    using System;

    /// <summary>
    /// An array of slots. A slot holds 32 bits of a number, or refers to the slots of a struct, an
    /// option, a list or a map. The slots of one value form a row, which begins with a header.
    /// </summary>
    internal class DeltaSlots
    {
        /// <summary>The size of a row's header: the length of the value's ordinary encoding, and its memory.</summary>
        public const int Header = 2;

        /// <summary>About how much memory one of these objects takes with no slots.</summary>
        public const int Overhead = 64;

        /// <summary>About how much memory a slot takes: 4 bytes, or 12 in an array that has children.</summary>
        public const int SlotMemory = 8;

        public uint[] Values;
        private DeltaSlots[] children;

        public DeltaSlots(int count)
        {
            Values = count == 0 ? Array.Empty<uint>() : new uint[count];
        }

        /// <summary>Returns the slots that a slot refers to, or null.</summary>
        public DeltaSlots Child(int slot) => children?[slot];

        public T SetChild<T>(int slot, T child) where T : DeltaSlots
        {
            if (children == null) children = new DeltaSlots[Values.Length];
            children[slot] = child;
            return child;
        }

        public void DropChildren(int start, int count)
        {
            if (children != null) Array.Clear(children, start, count);
        }

        protected void SetLength(int count)
        {
            Array.Resize(ref Values, count);
            if (children != null) Array.Resize(ref children, count);
        }
    }

    /// <summary>
    /// The base of lists and maps. They keep room for as many items as they have had, and that room counts against the
    /// memory limit.
    /// </summary>
    internal abstract class DeltaCollection : DeltaSlots
    {
        protected readonly DeltaReader Reader;
        private readonly long itemMemory;
        private long charged;

        protected DeltaCollection(DeltaReader reader, int slots, long itemMemory) : base(slots)
        {
            Reader = reader;
            this.itemMemory = itemMemory;
        }

        /// <summary>How many items have been counted against the memory limit.</summary>
        protected int Capacity { get; private set; }

        /// <summary>Call this first. A value that is read in full starts with no memory counted.</summary>
        protected void BeginCharging()
        {
            if (Reader.IsInFull) charged = 0;
        }

        /// <summary>Counts room for this many items against the memory limit, before it is allocated.</summary>
        protected void Reserve(long count)
        {
            long memory = 4 * Overhead + Math.Max(count, Capacity) * itemMemory;
            Reader.AddMemory(memory - charged);
            charged = memory;
            Capacity = (int)Math.Max(count, Capacity);
        }

        /// <summary>
        /// As <see cref="Reserve"/>, but returns true if the caller must give back its unused room.
        /// Only a large state does that, since it makes garbage.
        /// </summary>
        protected bool ReserveOrTrim(long count)
        {
            bool trims = count < Capacity / 4 && Reader.IsLarge;
            if (trims) Capacity = 0;
            Reserve(count);
            return trims;
        }
    }
}
