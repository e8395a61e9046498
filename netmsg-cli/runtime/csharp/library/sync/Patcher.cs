namespace Netmsg.Internal
{
    using System;

    /// <summary>
    /// Holds the ordinary encoding of a state, and turns it into the next from bits. The ordinary decoder then checks the values.
    /// It walks through the baseline once, and changes numbers where they are. Only a change that moves bytes copies
    /// the baseline to Out, up to that point. So the new state is always Out, and then Old from `copied` on.
    /// </summary>
    internal abstract partial class Patcher
    {
        public readonly Motion Motion = new Motion();

        protected readonly BitReader Bits;
        protected StateBytes Old, Out;

        /// <summary>Where in Old the next value begins, and the end of Old or of the sized data that is being walked.</summary>
        protected int At, End;

        private readonly Shape root;
        private readonly int maxDepth;
        private int copied, depth;

        protected Patcher(Shape root, BitReader bits, int maxLength, int maxDepth)
        {
            this.root = root;
            this.maxDepth = maxDepth;
            Bits = bits;
            Old = new StateBytes(maxLength);
            Out = new StateBytes(maxLength);
        }

        /// <summary>The last state.</summary>
        public StateBytes State => Old;

        /// <summary>Where the next value begins in the new state.</summary>
        protected int Position => Out.Length + At - copied;

        /// <summary>Reads all the bits that are left. After an exception, only a whole state may follow.</summary>
        public void Patch(bool isWhole)
        {
            if (isWhole) Old.Length = 0;
            At = copied = depth = Out.Length = 0;
            End = Old.Length;
            if (isWhole) Full(root);
            else Change(root);
            Bits.End();
            RemoveUntil(At = Old.Length);
            StateBytes baseline = Old;
            Old = Out;
            Out = baseline;
            // Room is made now, so that a tick in which nothing grows allocates nothing.
            Out.Reserve(Old.Array.Length);
        }

        /// <summary>Reads the change of a whole state, or of one item of a list.</summary>
        protected abstract void Change(Shape shape);

        /// <summary>Reads a number or an opaque value in full.</summary>
        protected abstract void FullLeaf(Shape shape);

        /// <summary>Reads a key of over 32 bits. `previous` is where in Out the entry before it begins, or -1.</summary>
        protected abstract void FullWideKey(Shape key, int previous);

        /// <summary>Reads the parts of a group, in order.</summary>
        protected abstract void ChangeParts(Shape group);

        protected void Enter()
        {
            if (++depth > maxDepth) throw new NetException(NetError.DepthLimit, "the state nests too deep");
        }

        protected void Leave() => depth--;

        /// <summary>Passes the baseline up to `to`, which stays as it is.</summary>
        protected void KeepUntil(int to)
        {
            At = to;
            Motion.KeepUntil(to, Position);
        }

        /// <summary>Copies what has been passed, and leaves the baseline from there to `to` out of the new state.</summary>
        protected void RemoveUntil(int to)
        {
            int start = Out.Grow(At - copied);
            Buffer.BlockCopy(Old.Array, copied, Out.Array, start, At - copied);
            Motion.DropUntil(At = copied = to);
        }

        /// <summary>Puts a value in full in place of the next one.</summary>
        protected void Replace(Shape shape)
        {
            RemoveUntil(EndOf(shape, At));
            Full(shape);
        }

        /// <summary>The baseline's next number, of up to 32 bits, and where it ends.</summary>
        protected uint Peek(Shape shape, out int end)
        {
            end = At;
            return unchecked((uint)Old.ReadNumber(shape, ref end, End));
        }

        /// <summary>Puts a value in place of the next number, which ends at `end`.</summary>
        protected void Set(Shape shape, uint value, int end)
        {
            if (shape.IsVarint)
            {
                RemoveUntil(end);
                Out.AppendNumber(shape, value);
                return;
            }
            Old.Overwrite(shape, At, value);
            At = end;
        }

        protected void Flip(Shape flag) => Set(flag, Peek(flag, out int end) ^ 1, end);

        /// <summary>Corrects the count that takes `size` bytes from `start` in the new state.</summary>
        protected void SetCount(Shape shape, int start, int size, long count)
        {
            RemoveUntil(At);
            int distance = Out.ReplaceCount(shape, start, size, count);
            if (distance != 0) Motion.ShiftFrom(start + size, distance);
        }

        /// <summary>Changes a group's parts, and corrects the count of sized data.</summary>
        protected void ChangeGroup(Shape group)
        {
            Enter();
            if (group.Width == 0) ChangeParts(group);
            else
            {
                int outerEnd = End, start = Position;
                long length = ReadCount(group, Old, ref At, End);
                int size = Position - start;
                End = (int)Math.Min(At + length, End);
                ChangeParts(group);
                End = outerEnd;
                if (Position - start - size != length) SetCount(group, start, size, Position - start - size);
            }
            Leave();
        }

        /// <summary>Applies the edits of a list or map.</summary>
        protected void EditList(Shape list)
        {
            Enter();
            int start = Position, previous = -1;
            long oldCount = ReadCount(list, Old, ref At, End), left = oldCount, count = oldCount;
            int size = Position - start;
            for (uint edits = Bits.ReadCount(); edits > 0; edits--)
            {
                for (uint kept = Bits.ReadCount(); kept > 0; kept--) previous = KeepItem(list, false, ref left);
                if (!Bits.ReadBit()) previous = KeepItem(list, true, ref left);
                else if (Bits.ReadBit())
                {
                    RemoveUntil(At);
                    previous = FullItem(list, previous);
                    count++;
                }
                else
                {
                    RemoveUntil(EndOf(list.Item, TakeItem(list, ref left)));
                    count--;
                }
            }
            while (left > 0) KeepItem(list, false, ref left);
            if (count != oldCount) SetCount(list, start, size, count);
            Leave();
        }

        protected NetException PastTheEnd() => Bits.Malformed("an edit is past the end");

        /// <summary>Takes the baseline's next item, and returns where its value begins.</summary>
        private int TakeItem(Shape list, ref long left)
        {
            if (left-- == 0) throw PastTheEnd();
            return list.Key == null ? At : EndOf(list.Key, At);
        }

        /// <summary>An item changes if it did in the last step, unless it is a surprise. Returns where it now begins.</summary>
        private int KeepItem(Shape list, bool isSurprise, ref long left)
        {
            int position = Position, value = TakeItem(list, ref left), end = EndOf(list.Item, value);
            if (Motion.WasChanging(At, end) == isSurprise) KeepUntil(end);
            else
            {
                At = value;
                Change(list.Item);
            }
            return position;
        }
    }
}
