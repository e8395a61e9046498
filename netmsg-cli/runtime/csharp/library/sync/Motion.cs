namespace Netmsg.Internal
{
    using System;

    /// <summary>
    /// The moving numbers of a state: those that changed in the last step to it, or in the one before. It follows
    /// the baseline's while its bytes are walked, and lists those of the new state.
    /// </summary>
    internal sealed class Motion
    {
        /// <summary>A list has room for as many numbers as its state has bytes, up to this, so that it seldom grows.</summary>
        private const int MaxReserved = 16 << 10;

        private Moving[] old = Array.Empty<Moving>(), moving = Array.Empty<Moving>();
        private int oldCount, next;

        // How many syncs the new state comes after the baseline, and that after its own.
        private int span = 1, oldSpan;

        public int Count { get; private set; }

        /// <summary>Begins the next state.</summary>
        public void Begin(int newSpan)
        {
            Moving[] spare = old;
            old = moving;
            moving = spare;
            oldCount = Count;
            next = Count = 0;
            oldSpan = span;
            span = newSpan;
        }

        /// <summary>Takes the numbers of another's last state.</summary>
        public void CopyFrom(Motion other)
        {
            if (moving.Length < other.Count) moving = new Moving[2 * other.Count + 16];
            Array.Copy(other.moving, moving, Count = other.Count);
            span = other.span;
        }

        public void Reserve(int stateLength)
        {
            int wanted = Math.Min(stateLength, MaxReserved);
            if (moving.Length < wanted) Array.Resize(ref moving, wanted);
            if (old.Length < moving.Length) old = new Moving[moving.Length];
        }

        /// <summary>`miss` is the step less the step that was expected.</summary>
        public void Add(int at, int step, int miss)
        {
            int order = 0;
            for (long size = Math.Abs((long)miss); size > 1; size >>= 1) order++;
            if (Count == moving.Length) Array.Resize(ref moving, 2 * Count + 16);
            moving[Count++] = new Moving { At = at, Step = step, Order = order };
        }

        /// <summary>If the number at this place of the baseline is moving, reads its miss and gives its step.</summary>
        public bool TryReadStep(BitReader bits, int at, int newAt, int width, out int step)
        {
            step = 0;
            if (PlaceOf(next) != at) return false;
            Moving number = old[next++];
            int miss = BitReader.Unzigzag(bits.ReadExpGolomb(number.Order));
            long expected = span == oldSpan ? number.Step : (long)number.Step * span / oldSpan;
            step = unchecked((int)(expected + miss)) << -width >> -width;
            if (number.Step != 0 || step != 0) Add(newAt, step, miss);
            return true;
        }

        /// <summary>Passes all before `end`, which the new state does not have.</summary>
        public void DropUntil(int end)
        {
            while (PlaceOf(next) < end) next++;
        }

        /// <summary>Passes all before `end`, which have not changed. That place is `newEnd` in the new state.</summary>
        public void KeepUntil(int end, int newEnd)
        {
            for (; PlaceOf(next) < end; next++)
            {
                if (old[next].Step != 0) Add(old[next].At + newEnd - end, 0, old[next].Step);
            }
        }

        /// <summary>Whether a number between these places changed in the last step.</summary>
        public bool WasChanging(int start, int end)
        {
            DropUntil(start);
            int index = next;
            while (PlaceOf(index) < end && old[index].Step == 0) index++;
            return PlaceOf(index) < end;
        }

        /// <summary>The new state's bytes from `start` on have moved.</summary>
        public void ShiftFrom(int start, int distance)
        {
            for (int index = Count - 1; index >= 0 && moving[index].At >= start; index--) moving[index].At += distance;
        }

        private int PlaceOf(int index) => index < oldCount ? old[index].At : int.MaxValue;

        private struct Moving
        {
            /// <summary>Where it is in the state, its last step, and the Exp-Golomb order for its next miss.</summary>
            public int At, Step, Order;
        }
    }
}
