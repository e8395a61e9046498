// The encoding `quantize`: a float as a whole number of steps, from `lo` to `hi`. The arithmetic is
// fixed, so that every language writes the same bits.
namespace Netmsg
{
    using System;

    internal static class Quantize
    {
        /// <summary>Returns the nearest number of steps within the range. NaN counts as 0.</summary>
        public static int ToSteps(double value, int lo, int hi, int steps)
        {
            double nearest = double.IsNaN(value) ? 0 : Math.Floor(value * steps + 0.5);
            return nearest < lo ? lo : nearest > hi ? hi : (int)nearest;
        }

        public static float ToFloat(int count, int steps) => (float)((double)count / steps);

        /// <summary>Returns the fewest bytes that hold the range.</summary>
        public static int Width(int lo, int hi) => hi - lo < 1 << 8 ? 1 : hi - lo < 1 << 16 ? 2 : 3;
    }

    public sealed partial class NetReader
    {
        internal float ReadQuantized(int lo, int hi, int steps)
        {
            int width = Quantize.Width(lo, hi), at = Advance(width), aboveLo = 0;
            for (int i = 0; i < width; i++) aboveLo |= buffer[at + i] << 8 * i;
            if (aboveLo > hi - lo)
                throw new NetException(NetError.InvalidValue, "quantized value " + aboveLo + " is over the largest, " + (hi - lo), Offset - width);
            return Quantize.ToFloat(lo + aboveLo, steps);
        }
    }

    public sealed partial class NetWriter
    {
        internal void WriteQuantized(float value, int lo, int hi, int steps)
        {
            int width = Quantize.Width(lo, hi), at = Advance(width);
            int aboveLo = Quantize.ToSteps(value, lo, hi, steps) - lo;
            for (int i = 0; i < width; i++) buffer[at + i] = unchecked((byte)(aboveLo >> 8 * i));
        }
    }
}
