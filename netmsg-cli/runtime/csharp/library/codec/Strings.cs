// Strings: a count of bytes, and then UTF-8 or little-endian UTF-16.
namespace Netmsg
{
    using System;
    using System.Text;

    public sealed partial class NetReader
    {
        /// <summary>The memory of a string besides its characters, on a 64-bit Mono.</summary>
        private const int StringOverhead = 24;

        /// <summary>The most bytes that are decoded through `scratch`. That takes one pass over them, where GetString takes two.</summary>
        private const int MaxScratch = 4096;
        private char[] scratch = Array.Empty<char>();

        /// <summary>Reads UTF-8. If the text is short and equals `previous`, returns that string and allocates nothing.</summary>
        internal string ReadString(string previous, Len len = Len.I32, int max = Wire.NoMax)
        {
            int start = Offset;
            int count = ReadCount(len, max, 1, "bytes");
            if (count == 0) return "";
            Claim(StringOverhead + 2L * count);
            return DecodeText(Wire.Utf8, Advance(count), count, start, previous);
        }

        /// <summary>As <see cref="ReadString"/>, for UTF-16.</summary>
        internal string ReadUtf16(string previous, Len len = Len.I32, int max = Wire.NoMax)
        {
            int start = Offset;
            int count = ReadCount(len, max, 1, "bytes");
            if (count == 0) return "";
            if (count % 2 != 0) throw new NetException(NetError.InvalidText, "invalid UTF-16: " + count + " bytes is an odd count", start);
            Claim((long)StringOverhead + count);
            return DecodeText(Wire.Utf16, Advance(count), count, start, previous);
        }

        /// <summary>Reads this many bytes of UTF-8, with no count before them.</summary>
        internal string ReadText(int count) => DecodeText(Wire.Utf8, Advance(count), count, Offset - count, null);

        private string DecodeText(Encoding encoding, int at, int count, int start, string previous)
        {
            try
            {
                if (count > MaxScratch) return encoding.GetString(buffer, at, count);
                if (count > scratch.Length) scratch = new char[Math.Max(count, 2 * scratch.Length)];
                int length = encoding.GetChars(buffer, at, count, scratch, 0);
                return previous != null && previous.Length == length && ScratchHolds(previous) ? previous : new string(scratch, 0, length);
            }
            catch (DecoderFallbackException)
            {
                throw new NetException(NetError.InvalidText, encoding == Wire.Utf8 ? "invalid UTF-8" : "invalid UTF-16", start);
            }
        }

        private bool ScratchHolds(string text)
        {
            for (int i = 0; i < text.Length; i++)
            {
                if (text[i] != scratch[i]) return false;
            }
            return true;
        }
    }

    public sealed partial class NetWriter
    {
        /// <summary>The most bytes that one UTF-16 unit takes in either encoding.</summary>
        private const long MaxBytesPerChar = 3;

        internal void WriteString(string value, Len len = Len.I32, int max = Wire.NoMax) => WriteText(Wire.Utf8, value ?? "", len, max);

        internal void WriteUtf16(string value, Len len = Len.I32, int max = Wire.NoMax) => WriteText(Wire.Utf16, value ?? "", len, max);

        // The count is filled in afterwards. If the worst case fits the buffer, the text is read only once.
        private void WriteText(Encoding encoding, string value, Len len, int max)
        {
            int start = BeginSized(len);
            try
            {
                if (MaxBytesPerChar * value.Length > buffer.Length - position) MakeRoom(encoding.GetByteCount(value));
                position += encoding.GetBytes(value, 0, value.Length, buffer, position);
            }
            catch (EncoderFallbackException)
            {
                throw new NetException(NetError.InvalidText, "has half of a surrogate pair, which is not valid text");
            }
            EndSized(start, len, max);
        }
    }
}
