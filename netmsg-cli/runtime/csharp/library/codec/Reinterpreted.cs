namespace Netmsg
{
    using System.Runtime.InteropServices;

    [StructLayout(LayoutKind.Explicit)]
    internal struct SingleBits
    {
        [FieldOffset(0)] public float Value;
        [FieldOffset(0)] public int Bits;
    }

    /// <summary>A bool as its byte. For `value ? 1 : 0`, Mono emits a branch that the CPU cannot predict.</summary>
    [StructLayout(LayoutKind.Explicit)]
    internal struct BoolBits
    {
        [FieldOffset(0)] public bool Value;
        [FieldOffset(0)] public byte Bits;
    }
}
