namespace Netmsg
{
    /// <summary>The methods of every generated class. Hand-written classes do not have them.</summary>
    internal interface INetData
    {
        string TypeName { get; }

        /// <summary>Holds the spare objects of earlier copies into this value. It is null before the first.</summary>
        Copier Copier { get; set; }

        /// <summary>Replaces the lists and data that it holds with new ones, so that reading does not change the old.</summary>
        void Renew();

        void WriteTo(NetWriter writer);

        void ReadFrom(NetReader reader);

        /// <summary>Returns a new value of the same class.</summary>
        INetData New();

        /// <summary>Copies deeply from a value of the same class.</summary>
        void CopyFrom(INetData source, Copier copier);
    }

    internal interface INetMessage : INetData
    {
        bool IsExact { get; }

        int GetID();

        int GetGroup();
    }
}
