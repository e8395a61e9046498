namespace Netmsg.Internal
{
    /// <summary>What a frame of sync begins with.</summary>
    internal struct StateHeader
    {
        /// <summary>Table, Whole or Changes, if the frame is valid.</summary>
        public ControlKind Kind;
        public uint Slot;

        /// <summary>Null unless the link has datagrams.</summary>
        public uint? Number;

        /// <summary>The number less the baseline's, or 0.</summary>
        public int Back;

        /// <summary>Leaves `bits` after the header.</summary>
        public static StateHeader Read(Frame frame, BitReader bits)
        {
            bits.Begin(frame.Buffer, frame.Offset, frame.Length);
            var header = new StateHeader { Kind = (ControlKind)bits.Read(8) };
            if (header.Kind == ControlKind.Numbered)
            {
                header.Number = (uint)bits.Read(32);
                header.Back = (int)bits.Read(8);
                header.Kind = (ControlKind)bits.Read(8);
            }
            header.Slot = bits.ReadCount();
            return header;
        }
    }
}
