/// <summary>Data with an id, which can be sent.</summary>
public abstract class BaseMsg : BaseData
{
    /// <summary>The id in the message's header.</summary>
    public abstract int GetID();
}
