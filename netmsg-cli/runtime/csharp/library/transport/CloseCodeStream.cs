#if !UNITY_WEBGL || UNITY_EDITOR
namespace Netmsg.Internal
{
    using System;
    using System.IO;
    using System.Threading;
    using System.Threading.Tasks;

    /// <summary>
    /// The stream under .NET's WebSocket, which finds the close code that the server really sent. WebSocket itself
    /// reports a close with no code as 1000, which means a kick, and on Mono it takes 1012 ("service restart") for an
    /// error. So the code is kept here, and WebSocket is always shown 1000.
    /// </summary>
    internal sealed class CloseCodeStream : Stream
    {
        private const byte CloseFrame = 0x88;
        private const int NormalCode = 1000, NoCode = 1005;

        private readonly Stream inner;

        // The first bytes of the current frame: its type, its length, and then a longer length or a close code.
        private readonly byte[] start = new byte[10];
        private int startLength;
        private ulong payloadLeft;

        public CloseCodeStream(Stream inner)
        {
            this.inner = inner;
        }

        /// <summary>Null until the server's close frame has been read.</summary>
        public int? CloseCode { get; private set; }

        /// <summary>Why a write failed. It is not thrown, because WebSocket stops reading when a pong fails, and would miss the close frame.</summary>
        public IOException WriteError { get; private set; }

        public override async Task<int> ReadAsync(byte[] buffer, int offset, int count, CancellationToken cancel)
        {
            int received = await inner.ReadAsync(buffer, offset, count, cancel);
            for (int at = offset, end = offset + received; at < end && CloseCode == null;)
            {
                int skipped = (int)Math.Min(payloadLeft, (ulong)(end - at));
                payloadLeft -= (ulong)skipped;
                at += skipped;
                if (at < end) AddToStart(ref buffer[at++]);
            }
            return received;
        }

        public override async Task WriteAsync(byte[] buffer, int offset, int count, CancellationToken cancel)
        {
            try
            {
                if (WriteError == null) await inner.WriteAsync(buffer, offset, count, cancel);
            }
            catch (IOException error)
            {
                WriteError = error;
            }
        }

        private void AddToStart(ref byte next)
        {
            start[startLength++] = next;
            if (startLength < 2) return;
            int length = start[1] & 0x7f;
            if (start[0] == CloseFrame)
            {
                if (startLength > 2) next = (byte)(startLength == 3 ? NormalCode >> 8 : NormalCode & 0xff);
                if (length < 2) CloseCode = NoCode;
                else if (startLength == 4) CloseCode = start[2] << 8 | start[3];
                return;
            }
            // 126 and 127 mean that the length follows, in 2 or 8 bytes.
            if (startLength < (length == 126 ? 4 : length == 127 ? 10 : 2)) return;
            if (length < 126) payloadLeft = (ulong)length;
            for (int i = 2; i < startLength; i++) payloadLeft = payloadLeft << 8 | start[i];
            startLength = 0;
        }

        // Stream demands the rest. Nothing below is buffered, and WebSocket makes only asynchronous calls.
        public override bool CanRead => true;
        public override bool CanWrite => true;
        public override bool CanSeek => false;
        public override long Length => throw new NotSupportedException();
        public override long Position { get => throw new NotSupportedException(); set => throw new NotSupportedException(); }
        public override void Flush() { }
        public override Task FlushAsync(CancellationToken cancel) => Task.CompletedTask;
        public override int Read(byte[] buffer, int offset, int count) => throw new NotSupportedException();
        public override void Write(byte[] buffer, int offset, int count) => throw new NotSupportedException();
        public override long Seek(long offset, SeekOrigin origin) => throw new NotSupportedException();
        public override void SetLength(long value) => throw new NotSupportedException();
    }
}
#endif
