namespace Netmsg.Internal
{
    using System;

    internal enum ShapeKind { Flag, Number, Rotation, Text, Group, Choice, List, Opaque }

    /// <summary>How a number is held. The last two are counts with no bytes.</summary>
    internal enum NumberForm { LittleEndian, BigEndian, Varint, Zigzag, Rest, Fixed }

    /// <summary>One row of a table that says where the values are in an ordinary encoding. netmsg's sync format describes it.</summary>
    internal sealed class Shape
    {
        public ShapeKind Kind;

        // The number that it begins with: its value, its count or its tag.
        public int Width;
        public NumberForm Form;
        public uint Zero;

        public Shape[] Parts;

        /// <summary>The tags of a choice's parts, ascending. One more part stands for all other tags.</summary>
        public uint[] Tags;

        /// <summary>The size of every value in bytes, or -1 if it varies.</summary>
        public int Size = -1;

        public bool IsVarint => Form == NumberForm.Varint || Form == NumberForm.Zigzag;

        /// <summary>A list's key, or null if it is no map.</summary>
        public Shape Key => Parts.Length == 2 ? Parts[0] : null;

        public Shape Item => Parts[Parts.Length - 1];

        /// <summary>Whether it has bytes of its own, or at least two values that do.</summary>
        private bool HasWeight => Width > 0 || (Kind == ShapeKind.Group ? Parts.Length > 1 : Kind == ShapeKind.List && Form == NumberForm.Fixed && Zero > 1);

        /// <summary>Reads a table, and returns the shape of the whole value. One that is not trusted is checked.</summary>
        public static Shape ReadTable(BitReader bits, bool isTrusted)
        {
            var shapes = new Shape[ReadLength(bits)];
            for (int i = 0; i < shapes.Length; i++) shapes[i] = new Shape();
            foreach (Shape shape in shapes) shape.Read(bits, shapes);
            if (!isTrusted && !Array.TrueForAll(shapes, shape => shape.IsValid())) throw bits.Malformed("a shape of the table is malformed");
            return ReadShape(bits, shapes);
        }

        /// <summary>The part of a choice that has this tag, or null.</summary>
        public Shape Variant(uint tag)
        {
            int index = Array.BinarySearch(Tags, tag);
            if (index < 0) index = Tags.Length;
            return index < Parts.Length ? Parts[index] : null;
        }

        private static uint ReadLength(BitReader bits)
        {
            uint length = bits.ReadCount();
            bits.Require(length);
            return length;
        }

        private static Shape ReadShape(BitReader bits, Shape[] shapes)
        {
            uint index = bits.ReadCount();
            if (index >= shapes.Length) throw bits.Malformed("the table lacks a shape");
            return shapes[index];
        }

        private void Read(BitReader bits, Shape[] shapes)
        {
            Kind = (ShapeKind)Math.Min(bits.ReadCount(), byte.MaxValue);
            Width = (int)Math.Min(bits.ReadCount(), byte.MaxValue);
            Form = (NumberForm)Math.Min(bits.ReadCount(), byte.MaxValue);
            Zero = bits.ReadCount();
            Parts = new Shape[ReadLength(bits)];
            for (int i = 0; i < Parts.Length; i++) Parts[i] = ReadShape(bits, shapes);
            Tags = new uint[ReadLength(bits)];
            for (int i = 0; i < Tags.Length; i++) Tags[i] = bits.ReadCount();

            double size = 0;
            foreach (Shape part in Parts) size += part.Size < 0 ? double.NaN : part.Size;
            if (Kind <= ShapeKind.Rotation) size = IsVarint ? double.NaN : (Width + 7) / 8;
            else if (Kind == ShapeKind.List && Form == NumberForm.Fixed) size *= Zero;
            else if (Width > 0 || Kind != ShapeKind.Group && Kind != ShapeKind.Opaque) size = double.NaN;
            if (size < 1 << 30) Size = (int)size;
        }

        private bool IsValid()
        {
            if (Kind > ShapeKind.List || Form > NumberForm.Fixed || Width > (Kind == ShapeKind.Number && IsVarint ? 64 : 32)) return false;
            if (Kind == ShapeKind.Choice) return Width > 0 && (Parts.Length == Tags.Length || Parts.Length == Tags.Length + 1);
            if (Kind == ShapeKind.List && Parts.Length != 1 && Parts.Length != 2) return false;
            // Parts with no weight could be repeated or nested without end, at no cost to the sender.
            for (int i = 0; i < Parts.Length; i++)
            {
                bool mayComeLast = Kind == ShapeKind.List || Parts[i].Form == NumberForm.Rest;
                if (!Parts[i].HasWeight && !(mayComeLast && i > 0 && i == Parts.Length - 1)) return false;
            }
            return Kind > ShapeKind.Rotation || Width > 0;
        }
    }
}
