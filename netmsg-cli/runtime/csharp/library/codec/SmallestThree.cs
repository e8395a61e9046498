// The encoding `smallest_three`: a unit quaternion in 32 bits. The top two say which component is
// the largest. The other three components follow, in ten bits each, and the largest is computed.
namespace Netmsg
{
    using System;

    internal static class SmallestThree
    {
        /// <summary>The ten bits of one component.</summary>
        public const uint PartMask = 1023;

        /// <summary>Steps for each unit. A component that is not the largest is at most 1/sqrt(2), or 511 steps.</summary>
        private const int Steps = 722;
        private const int MaxPart = 511;

        /// <summary>How far from 1 the squared length may be, for a quaternion to count as a unit.</summary>
        private const double UnitTolerance = 0.01;

        /// <summary>Normalizes first if need be. A quaternion that has no direction, such as all zeros, is sent as no rotation.</summary>
        public static uint Pack(double x, double y, double z, double w)
        {
            double square = x * x + y * y + z * z + w * w;
            if (Math.Abs(square - 1) <= UnitTolerance) return PackUnit(x, y, z, w);
            if (square == 0 || double.IsNaN(square) || double.IsInfinity(square)) return PackUnit(0, 0, 0, 1);
            double length = Math.Sqrt(square);
            return PackUnit(x / length, y / length, z / length, w / length);
        }

        private static uint PackUnit(double x, double y, double z, double w)
        {
            uint index = 0;
            double largest = x;
            if (Math.Abs(y) > Math.Abs(largest)) { index = 1; largest = y; }
            if (Math.Abs(z) > Math.Abs(largest)) { index = 2; largest = z; }
            if (Math.Abs(w) > Math.Abs(largest)) { index = 3; largest = w; }
            // A quaternion and its negation are the same rotation, so the largest is made positive.
            double sign = largest < 0 ? -1 : 1;
            double a = index == 0 ? y : x, b = index <= 1 ? z : y, c = index <= 2 ? w : z;
            return index << 30 | PackPart(sign * a) << 20 | PackPart(sign * b) << 10 | PackPart(sign * c);
        }

        /// <summary>Whether each part is in range. Ten bits hold one value more than is needed.</summary>
        public static bool IsValid(uint bits)
        {
            return (bits >> 20 & PartMask) != PartMask && (bits >> 10 & PartMask) != PartMask && (bits & PartMask) != PartMask;
        }

        public static void Unpack(uint bits, out float x, out float y, out float z, out float w)
        {
            int a = UnpackPart(bits >> 20), b = UnpackPart(bits >> 10), c = UnpackPart(bits);
            float largest = (float)(Math.Sqrt(Math.Max(0, Steps * Steps - a * a - b * b - c * c)) / Steps);
            uint index = bits >> 30;
            x = index == 0 ? largest : Quantize.ToFloat(a, Steps);
            y = index == 1 ? largest : Quantize.ToFloat(index < 1 ? a : b, Steps);
            z = index == 2 ? largest : Quantize.ToFloat(index < 2 ? b : c, Steps);
            w = index == 3 ? largest : Quantize.ToFloat(c, Steps);
        }

        private static uint PackPart(double value) => (uint)(Quantize.ToSteps(value, -MaxPart, MaxPart, Steps) + MaxPart);

        private static int UnpackPart(uint bits) => (int)(bits & PartMask) - MaxPart;
    }

    public sealed partial class NetReader
    {
        internal void ReadSmallestThree(out float x, out float y, out float z, out float w)
        {
            uint bits = ReadUInt32();
            if (!SmallestThree.IsValid(bits))
                throw new NetException(NetError.InvalidValue, "a part of the quaternion is 1023, over the largest, 1022", Offset - 4);
            SmallestThree.Unpack(bits, out x, out y, out z, out w);
        }
    }

    public sealed partial class NetWriter
    {
        internal void WriteSmallestThree(float x, float y, float z, float w) => WriteUInt32(SmallestThree.Pack(x, y, z, w));
    }
}
