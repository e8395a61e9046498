namespace Netmsg.Internal
{
    /// <summary>Reads the bits of a synced state: a miss for each moving number, and gaps between the other changes.</summary>
    internal sealed class SyncPatcher : Patcher
    {
        /// <summary>How many shapes deep a state may nest.</summary>
        private const int MaxDepth = 256;

        private const int GapOrder = 2;

        /// <summary>How many values at rest stay before the next one changes. Negative if all the rest do.</summary>
        private long gap;

        public SyncPatcher(Shape root, BitReader bits, int maxLength) : base(root, bits, maxLength, MaxDepth) { }

        protected override void Change(Shape shape)
        {
            ReadGap();
            Update(shape);
            if (gap >= 0) throw PastTheEnd();
        }

        protected override void ChangeParts(Shape group)
        {
            foreach (Shape part in group.Parts) Update(part);
        }

        protected override void FullLeaf(Shape number)
        {
            if (number.Width > 32)
            {
                do Out.AppendByte(Bits.Read(8));
                while (Out.Array[Out.Length - 1] >= 0x80);
            }
            else if (!Bits.ReadBit()) Out.AppendNumber(number, number.Zero);
            else if (number.IsVarint) Out.AppendNumber(number, StateBytes.LowBits(Bits.ReadDifference(number.Width), number.Width));
            else Out.AppendNumber(number, Bits.Read(number.Width));
        }

        protected override void FullWideKey(Shape key, int previous) => FullLeaf(key);

        private void ReadGap() => gap = Bits.ReadBit() ? Bits.ReadExpGolomb(GapOrder) : -1L;

        private void Update(Shape shape)
        {
            int end;
            if (shape.Kind == ShapeKind.Group) ChangeGroup(shape);
            else if (shape.Kind == ShapeKind.Number && shape.Width <= 32) Set(shape, NextNumber(Peek(shape, out end), shape.Width, 0), end);
            else if (gap-- == 0)
            {
                if (shape.Kind == ShapeKind.Flag) Flip(shape);
                else if (shape.Kind == ShapeKind.List) EditList(shape);
                else Replace(shape);
                ReadGap();
            }
            else if (shape.Kind == ShapeKind.Rotation)
            {
                uint old = Peek(shape, out end), value = old >> 30;
                for (int i = 0; i < 3; i++) value = value << 10 | NextNumber(old >> 20 - 10 * i & 1023, 10, i);
                Set(shape, value, end);
            }
            else if (shape.Kind == ShapeKind.Choice)
            {
                Shape variant = shape.Variant(Peek(shape, out end));
                At = end;
                Enter();
                Update(variant ?? throw StateBytes.Misfit());
                Leave();
            }
            else KeepUntil(EndOf(shape, At));
        }

        /// <summary>Returns the new value of the number that is `offset` bytes ahead.</summary>
        private uint NextNumber(uint old, int width, int offset)
        {
            if (!Motion.TryReadStep(Bits, At + offset, Position + offset, width, out int step))
            {
                if (gap-- != 0) return old;
                step = Bits.ReadDifference(width);
                Motion.Add(Position + offset, step, step);
                ReadGap();
            }
            return StateBytes.LowBits(old + step, width);
        }
    }
}
