namespace Netmsg.Internal
{
    using System;

    /// <summary>Reads the bits of a Delta field. netmsg's wire format describes them.</summary>
    internal sealed class DeltaPatcher : Patcher
    {
        // Each level of the depth limit may be several shapes.
        public DeltaPatcher(Shape root, BitReader bits, NetLimits limits) : base(root, bits, limits.MaxMemory, 4 * limits.MaxDepth + 64) { }

        protected override void Change(Shape shape)
        {
            if (shape.Kind == ShapeKind.Flag) Flip(shape);
            else if (shape.Kind == ShapeKind.Number) ChangeNumber(shape);
            else if (shape.Kind == ShapeKind.Rotation && !Bits.ReadBit()) ChangeComponents(shape);
            else if (shape.Kind == ShapeKind.Group) ChangeGroup(shape);
            else if (shape.Kind == ShapeKind.Choice) ChangeOption(shape);
            else if (shape.Kind != ShapeKind.List) Replace(shape);
            else if (shape.Key != null) EditList(shape);
            else ChangeItems(shape);
        }

        protected override void ChangeParts(Shape group)
        {
            long mask = Bits.Skip(group.Parts.Length);
            foreach (Shape part in group.Parts)
            {
                if (Bits.BitAt(mask++)) Change(part);
                else At = EndOf(part, At);
            }
        }

        protected override void FullLeaf(Shape shape)
        {
            if (shape.Kind == ShapeKind.Opaque)
            {
                int start = Out.Length;
                FullBytes(Bits.ReadSmall());
                // The length is not kept, so the bytes must be exactly one value, or later ones would shift.
                if (EndOf(shape, Out, start, Out.Length) < Out.Length) throw Bits.Malformed("bytes are left over in a value");
                return;
            }
            ulong low = 0, high = 0;
            if (shape.IsVarint) Bits.AddDifference(shape.Width, ref low, ref high);
            else Bits.Read(shape.Width, out low, out high);
            Out.AppendNumber(shape, low, high);
        }

        protected override void FullWideKey(Shape key, int previous)
        {
            ulong low = 0, high = 0;
            if (previous >= 0) ReadAny(key, Out, ref previous, out low, out high);
            Bits.AddDifference(key.Width, ref low, ref high);
            Out.AppendNumber(key, low, high);
        }

        /// <summary>Reads a number of up to 128 bits, and moves `at` past it.</summary>
        private static void ReadAny(Shape number, StateBytes bytes, ref int at, out ulong low, out ulong high)
        {
            low = high = 0;
            if (number.Width <= 64)
            {
                low = bytes.ReadNumber(number, ref at, bytes.Length);
                return;
            }
            if (bytes.Length - at < 16) throw StateBytes.Misfit();
            for (int i = 0; i < 8; i++)
            {
                low |= (ulong)bytes.Array[at + StateBytes.ByteIndex(number, i, 16)] << 8 * i;
                high |= (ulong)bytes.Array[at + StateBytes.ByteIndex(number, i + 8, 16)] << 8 * i;
            }
            at += 16;
        }

        private void ChangeNumber(Shape number)
        {
            int end = At;
            ReadAny(number, Old, ref end, out ulong low, out ulong high);
            Bits.AddDifference(number.Width, ref low, ref high);
            if (number.Width <= 32) Set(number, (uint)low, end);
            else
            {
                RemoveUntil(end);
                Out.AppendNumber(number, low, high);
            }
        }

        private void ChangeComponents(Shape rotation)
        {
            uint old = Peek(rotation, out int end), value = old >> 30;
            long mask = Bits.Skip(3);
            for (int i = 0; i < 3; i++)
                value = value << 10 | StateBytes.LowBits((old >> 20 - 10 * i) + (Bits.BitAt(mask + i) ? Bits.ReadDifference(10) : 0), 10);
            Set(rotation, value, end);
        }

        private void ChangeOption(Shape option)
        {
            Enter();
            Shape some = option.Parts[1];
            bool wasSome = Peek(option, out int end) != 0, isSome = !wasSome || Bits.ReadBit();
            Set(option, isSome ? 1u : 0u, end);
            if (wasSome && isSome) Change(some);
            else RemoveUntil(wasSome ? EndOf(some, At) : At);
            if (!wasSome) Full(some);
            Leave();
        }

        private void ChangeItems(Shape list)
        {
            Enter();
            int start = Position;
            long oldCount = ReadCount(list, Old, ref At, End);
            int size = Position - start;
            long count = list.Form == NumberForm.Fixed ? oldCount : Bits.ReadCount(), common = Math.Min(count, oldCount), left = common;
            for (uint edits = Bits.ReadCount(); edits > 0; edits--)
            {
                long kept = Bits.ReadCount();
                if ((left -= kept + 1) < 0) throw PastTheEnd();
                At = EndOfItems(list, kept);
                Change(list.Item);
            }
            At = EndOfItems(list, left);
            if (count != oldCount)
            {
                RemoveUntil(EndOfItems(list, oldCount - common));
                for (long index = common; index < count; index++) Full(list.Item);
                SetCount(list, start, size, count);
            }
            Leave();
        }

        private int EndOfItems(Shape list, long count)
        {
            int end = At;
            for (; count > 0; count--) end = EndOf(list.Item, end);
            return end;
        }
    }
}
