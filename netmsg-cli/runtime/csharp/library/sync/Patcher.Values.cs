namespace Netmsg.Internal
{
    using System;

    // Finds where a value ends, and reads values in full.
    internal abstract partial class Patcher
    {
        /// <summary>Where the baseline's value that begins at `from` ends.</summary>
        protected int EndOf(Shape shape, int from) => EndOf(shape, Old, from, End);

        protected int EndOf(Shape shape, StateBytes bytes, int from, int limit)
        {
            long end = shape.Size >= 0 ? (long)from + shape.Size : VaryingEnd(shape, bytes, from, limit);
            if (end > limit) throw StateBytes.Misfit();
            return (int)end;
        }

        /// <summary>Returns the count that a shape begins with, and moves `at` past it.</summary>
        protected long ReadCount(Shape shape, StateBytes bytes, ref int at, int limit)
        {
            long held = unchecked((uint)bytes.ReadNumber(shape, ref at, limit));
            if (shape.Form == NumberForm.Fixed) return shape.Zero;
            if (shape.Form != NumberForm.Rest) return Math.Max(held - shape.Zero, 0);
            if (shape.Kind != ShapeKind.List) return limit - at;
            long count = 0;
            for (int next = at; next < limit; count++) next = PartsEnd(shape, bytes, next, limit);
            return count;
        }

        /// <summary>Reads a value in full, and appends it.</summary>
        protected void Full(Shape shape)
        {
            Enter();
            switch (shape.Kind)
            {
                case ShapeKind.Flag:
                case ShapeKind.Rotation:
                    Out.AppendNumber(shape, Bits.Read(shape.Width));
                    break;
                case ShapeKind.Text:
                    uint length = Bits.ReadSmall();
                    Out.AppendCount(shape, length);
                    FullBytes(length);
                    break;
                case ShapeKind.Group:
                    FullGroup(shape);
                    break;
                case ShapeKind.Choice:
                    FullChoice(shape);
                    break;
                case ShapeKind.List:
                    uint count = shape.Form == NumberForm.Fixed ? shape.Zero : Bits.ReadCount();
                    Out.AppendCount(shape, count);
                    for (int previous = -1; count > 0; count--) previous = FullItem(shape, previous);
                    break;
                default:
                    FullLeaf(shape);
                    break;
            }
            Leave();
        }

        protected void FullBytes(uint length)
        {
            Bits.Require(8L * length);
            for (int at = Out.Grow(length); at < Out.Length; at++) Out.Array[at] = (byte)Bits.Read(8);
        }

        /// <summary>`previous` is where in the new state the item before this one begins, or -1. Returns where this one does.</summary>
        protected int FullItem(Shape list, int previous)
        {
            int start = Out.Length;
            Shape key = list.Key;
            if (key != null && key.Kind != ShapeKind.Number) Full(key);
            else if (key != null && key.Width > 32) FullWideKey(key, previous);
            else if (key != null)
            {
                long last = previous < 0 ? 0 : (long)Out.ReadNumber(key, ref previous, Out.Length);
                Out.AppendNumber(key, StateBytes.LowBits(last + Bits.ReadDifference(key.Width), key.Width));
            }
            Full(list.Item);
            return start;
        }

        private void FullGroup(Shape group)
        {
            int start = Out.Length;
            if (group.Width > 0) Out.AppendCount(group, 0);
            int size = Out.Length - start;
            foreach (Shape part in group.Parts) Full(part);
            if (group.Width > 0) SetCount(group, start, size, Out.Length - start - size);
        }

        private void FullChoice(Shape choice)
        {
            int width = 0;
            while (1 << width < choice.Parts.Length) width++;
            int variant = (int)Bits.Read(width);
            if (variant >= choice.Parts.Length) throw Bits.Malformed("an enum has no variant " + variant);
            Out.AppendNumber(choice, variant < choice.Tags.Length ? choice.Tags[variant] : Bits.Read(choice.Width));
            Full(choice.Parts[variant]);
        }

        private int PartsEnd(Shape shape, StateBytes bytes, int at, int limit)
        {
            foreach (Shape part in shape.Parts) at = EndOf(part, bytes, at, limit);
            return at;
        }

        private long VaryingEnd(Shape shape, StateBytes bytes, int at, int limit)
        {
            if (shape.Kind <= ShapeKind.Rotation)
            {
                bytes.ReadNumber(shape, ref at, limit);
                return at;
            }
            if (shape.Kind == ShapeKind.Text || shape.Kind == ShapeKind.Group && shape.Width > 0) return ReadCount(shape, bytes, ref at, limit) + at;
            Enter();
            if (shape.Kind == ShapeKind.Choice)
            {
                Shape variant = shape.Variant((uint)bytes.ReadNumber(shape, ref at, limit));
                at = EndOf(variant ?? throw StateBytes.Misfit(), bytes, at, limit);
            }
            else
            {
                long count = shape.Kind == ShapeKind.List ? ReadCount(shape, bytes, ref at, limit) : 1;
                for (; count > 0; count--) at = PartsEnd(shape, bytes, at, limit);
            }
            Leave();
            return at;
        }
    }
}
