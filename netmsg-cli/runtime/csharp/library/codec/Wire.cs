namespace Netmsg
{
    using System;
    using System.Runtime.CompilerServices;
    using System.Text;

    /// <summary>What the reader, the writer and generated code share.</summary>
    internal static class Wire
    {
        public const int NoMax = int.MaxValue;

        /// <summary>The length of a TimeSpan's tick.</summary>
        public const int NanosecondsPerTick = 100;

        // These encodings throw on invalid text. The usual ones would replace it with U+FFFD.
        public static readonly Encoding Utf8 = new UTF8Encoding(false, true);
        public static readonly Encoding Utf16 = new UnicodeEncoding(false, false, true);

        public static NetWriter Encode(BaseMsg message, Framing framing)
        {
            var writer = new NetWriter();
            writer.Write(message, framing);
            return writer;
        }

        public static NetWriter Encode(BaseData data)
        {
            var writer = new NetWriter();
            writer.WriteBody(data);
            return writer;
        }

        /// <summary>
        /// Decodes data from bytes. The end of the body is not known, so bytes left over are never an error.
        /// </summary>
        public static int Decode(INetData data, byte[] bytes, int offset)
        {
            if (bytes == null) throw new ArgumentNullException(nameof(bytes));
            data.Renew();
            return new NetReader().Read(data, bytes, offset, bytes.Length - offset, false);
        }

        /// <summary>
        /// Decodes a message that depends on where its body ends. In a receive buffer, the header before the body says where.
        /// `framings` are those of the sets that hold the message.
        /// </summary>
        public static int Decode(INetMessage message, byte[] bytes, int offset, Framing[] framings)
        {
            CheckRange(bytes, offset, 0);
            int left = bytes.Length - offset;
            long? length = null;
            foreach (Framing framing in framings)
            {
                long? claimed = framing.LengthBefore(bytes, offset, message.GetGroup(), ((BaseMsg)message).GetID());
                if (claimed >= 0 && claimed <= left)
                {
                    length = claimed;
                    break;
                }
                // With no id, bytes that give an impossible length are no header at all.
                if (framing.HasId) length = length ?? claimed;
            }
            if (length < 0) throw new NetException(NetError.InvalidLength, "the header before the body has the length " + length);
            if (length > left) throw new NetException(NetError.Truncated, "the header before the body needs " + length + " bytes, " + left + " left");
            message.Renew();
            return new NetReader().Read(message, bytes, offset, (int)(length ?? left), false);
        }

        public static int Decode(INetData data, byte[] bytes, int offset, int length)
        {
            data.Renew();
            return new NetReader().ReadBody((BaseData)data, bytes, offset, length);
        }

        public static T[] Filled<T>(int count, Func<T> create)
        {
            var items = new T[count];
            for (int i = 0; i < count; i++) items[i] = create();
            return items;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static void CheckRange(byte[] bytes, int offset, int length)
        {
            if (bytes == null || (offset | length) < 0 || length > bytes.Length - offset) throw BadRange(bytes, offset);
        }

        public static NetException OverMax(long count, string unit, int max, int offset = -1)
        {
            return new NetException(NetError.TooLong, count + " " + unit + ", over the max of " + max, offset);
        }

        private static Exception BadRange(byte[] bytes, int offset)
        {
            if (bytes == null) return new ArgumentNullException(nameof(bytes));
            return new ArgumentOutOfRangeException(offset < 0 || offset > bytes.Length ? nameof(offset) : "length");
        }
    }
}
