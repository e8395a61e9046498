// Every file of the runtime has its usings inside the namespace, so that a game's own global
// `Action` or `Socket` does not hide .NET's.
namespace Netmsg
{
    using System;

    /// <summary>The kinds of <see cref="NetException"/>. Later releases may add some.</summary>
    public enum NetError
    {
        /// <summary>The bytes end inside a value or a frame.</summary>
        Truncated,
        /// <summary>A count or a frame's length is negative.</summary>
        InvalidLength,
        /// <summary>A string or collection is over its max, or over what its count can hold.</summary>
        TooLong,
        /// <summary>Invalid UTF-8 or UTF-16, or a number that is not a character.</summary>
        InvalidText,
        /// <summary>An enum has no variant with this tag.</summary>
        UnknownTag,
        /// <summary>A key of a map or an item of a set is repeated.</summary>
        Duplicate,
        /// <summary>Bytes are left over after an exact message.</summary>
        TrailingBytes,
        /// <summary>A value is not one of its type: null data, an array of the wrong length, or a number out of range.</summary>
        InvalidValue,
        /// <summary>A value nests deeper than <see cref="NetLimits.MaxDepth"/>.</summary>
        DepthLimit,
        /// <summary>A message needs more than <see cref="NetLimits.MaxMemory"/>.</summary>
        MemoryLimit,
        /// <summary>A body is over <see cref="Framing.MaxBody"/>.</summary>
        FrameTooLarge,
        /// <summary>The header has no room for an id or a group.</summary>
        IdOutOfRange,
        /// <summary>The frame's id is not that of the message, or of any in the set.</summary>
        UnknownId,
        /// <summary>A delta's baseline is not the state that its decoder has.</summary>
        WrongBaseline,
    }

    /// <summary>Says where and why bytes could not be read or written.</summary>
    public sealed class NetException : Exception
    {
        private readonly int offset;
        private string owner = "";

        internal NetException(NetError kind, string reason, int offset = -1) : base(reason)
        {
            Kind = kind;
            this.offset = offset;
        }

        /// <summary>What went wrong.</summary>
        public NetError Kind { get; }

        /// <summary>The field, such as "data.name", or "" if the fault is not in a field.</summary>
        public string Path { get; private set; } = "";

        /// <summary>Such as "PlayerMsg(1001).data.name at byte 4: needs 500 bytes, 12 left".</summary>
        public override string Message
        {
            get
            {
                string place = Join(owner, Path) + (offset < 0 ? "" : " at byte " + offset);
                return place == "" ? base.Message : place + ": " + base.Message;
            }
        }

        internal static NetException NullData()
        {
            return new NetException(NetError.InvalidValue, "is null, and is no Option");
        }

        internal static NetException UnknownTag(string type, object tag, int offset = -1)
        {
            return new NetException(NetError.UnknownTag, type + " has no variant with tag " + tag, offset);
        }

        internal static NetException Zero(int offset = -1)
        {
            return new NetException(NetError.InvalidValue, "is 0, and must not be", offset);
        }

        // The place is filled in while the exception passes each caller, so it costs nothing until a throw.

        internal void InField(string name) => Path = Join(name, Path);

        internal void InType(string name) => owner = name;

        internal void InType(INetData data)
        {
            var message = data as INetMessage;
            InType(data.TypeName + (message == null ? "" : "(" + Frame.Describe(message.GetGroup(), message.GetID()) + ")"));
        }

        private static string Join(string outer, string inner)
        {
            return outer == "" || inner == "" ? outer + inner : outer + "." + inner;
        }
    }
}
