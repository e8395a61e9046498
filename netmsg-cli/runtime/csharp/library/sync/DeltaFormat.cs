namespace Netmsg
{
    using Netmsg.Internal;

    internal delegate void ReadState<T>(NetReader reader, ref T state);

    /// <summary>What is generated for one type of state: its ordinary decoder, and its table of shapes.</summary>
    internal sealed class DeltaFormat<T>
    {
        public readonly ReadState<T> Read;
        public readonly Shape Root;

        public DeltaFormat(ReadState<T> read, byte[] table)
        {
            var bits = new BitReader();
            bits.Begin(table, 0, table.Length);
            Read = read;
            Root = Shape.ReadTable(bits, true);
        }
    }
}
