/// <summary>Data that a message can hold.</summary>
public abstract class BaseData
{
    /// <summary>The length of <see cref="Writing"/>.</summary>
    public abstract int GetBytesNum();

    /// <summary>The bytes on the wire. Those of a message begin with its header.</summary>
    public abstract byte[] Writing();

    /// <summary>Reads the fields, which follow any header, and returns the number of bytes read.</summary>
    public abstract int Reading(byte[] bytes, int beginIndex = 0);
}
