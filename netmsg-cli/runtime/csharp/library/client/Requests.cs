namespace Netmsg
{
    /// <summary>A generated message that the server answers with a <typeparamref name="TReply"/>.</summary>
    /// <typeparam name="TReply">The type that the Rust message names with `reply`.</typeparam>
    public interface INetRequest<TReply> where TReply : BaseMsg { }

    /// <summary>A request or a reply: a message with a `request_id` field.</summary>
    internal interface INetRequestId
    {
        uint RequestId { get; set; }
    }

    /// <summary>A request, for code that does not know the type of its reply.</summary>
    internal interface INetRequest : INetRequestId
    {
        /// <summary>Returns a new message of the reply's type.</summary>
        BaseMsg NewReply();
    }
}
