namespace Netmsg.Internal
{
    using System.IO;
    using System.Text;

    /// <summary>The first byte of a control frame's body. The rest is described in netmsg's wire format.</summary>
    internal enum ControlKind : byte { Greeting = 1, Resume, Welcome, Ping, Pong, Goodbye, Table, Whole, Changes, Numbered, Acknowledgement, Unreliable }

    /// <summary>The control frames that wait to be sent. It makes no garbage.</summary>
    internal sealed class ControlWriter
    {
        public const int TokenLength = 16;

        // The revision of the rules that this client knows, and the flags of a client that can resume and may use datagrams.
        private const byte Revision = 1, Resumes = 1, MayUseDatagrams = 2;

        private readonly NetWriter frames = new NetWriter();
        private readonly byte[] body = new byte[128];
        private readonly Framing framing;
        private int length;

        public ControlWriter(Framing framing)
        {
            this.framing = framing;
        }

        public int Length => frames.Length;

        public void Greeting(string version, ulong fingerprint, bool mayUseDatagrams)
        {
            Begin(ControlKind.Greeting).Put(Revision, 1).Put(mayUseDatagrams ? Resumes | MayUseDatagrams : Resumes, 1);
            for (int shift = 56; shift >= 0; shift -= 8) Put(unchecked((long)(fingerprint >> shift)), 1);
            byte[] name = Encoding.UTF8.GetBytes(version);
            Put(name.Length, 1).Put(name).End();
        }

        public void Resume(byte[] token, long received) => Begin(ControlKind.Resume).Put(Revision, 1).Put(token).Put(received, 8).End();

        // A client's ping measures nothing, so its stamp and round trip are 0.
        public void Ping(long sent) => Begin(ControlKind.Ping).Put(sent, 8).Put(0, 8).End();

        public void Pong(long received, long stamp) => Begin(ControlKind.Pong).Put(received, 8).Put(stamp, 4).End();

        public void Goodbye() => Begin(ControlKind.Goodbye).Put(0, 2).End();

        public void Acknowledgement(long slot, uint number) => Begin(ControlKind.Acknowledgement).Put(slot, 4).Put(number, 4).End();

        public void Unreliable(uint number) => Begin(ControlKind.Unreliable).Put(number, 4).End();

        public void MoveTo(NetWriter writer)
        {
            writer.AppendBytes(frames.Buffer, 0, Length);
            frames.Clear();
        }

        /// <summary>Returns whether all is sent.</summary>
        public bool SendTo(ITransport link)
        {
            for (int count; Length > 0 && (count = link.Send(frames.Buffer, 0, Length)) > 0;) frames.RemoveFirst(count);
            return Length == 0;
        }

        /// <summary>Removes and returns what has been written.</summary>
        public byte[] TakeAll()
        {
            byte[] bytes = frames.ToArray();
            frames.Clear();
            return bytes;
        }

        private ControlWriter Begin(ControlKind kind)
        {
            length = 0;
            return Put((byte)kind, 1);
        }

        private ControlWriter Put(long value, int width)
        {
            for (int i = 0; i < width; i++) body[length++] = unchecked((byte)(value >> 8 * i));
            return this;
        }

        private ControlWriter Put(byte[] bytes)
        {
            bytes.CopyTo(body, length);
            length += bytes.Length;
            return this;
        }

        private void End() => frames.Write(new Frame(0, framing.ControlId, body, 0, length), framing);
    }

    /// <summary>Reads the fields of a control frame in order. Bytes after them are for later releases.</summary>
    internal struct ControlReader
    {
        private readonly Frame frame;
        private int position;

        public ControlReader(Frame frame)
        {
            this.frame = frame;
            position = 0;
        }

        /// <summary>The kind of a control frame, or 0 if it has no body.</summary>
        public static ControlKind KindOf(Frame frame) => frame.Length == 0 ? 0 : (ControlKind)frame.Buffer[frame.Offset];

        public long Number(int width)
        {
            int start = Take(width);
            long value = 0;
            for (int i = width - 1; i >= 0; i--) value = value << 8 | frame.Buffer[start + i];
            return value;
        }

        public byte[] Bytes(int count)
        {
            var bytes = new byte[count];
            System.Buffer.BlockCopy(frame.Buffer, Take(count), bytes, 0, count);
            return bytes;
        }

        public string Text() => Encoding.UTF8.GetString(Bytes((int)Number(1)));

        private int Take(int count)
        {
            if (count > frame.Length - position) throw new InvalidDataException("a control frame is cut short");
            position += count;
            return frame.Offset + position - count;
        }
    }

    /// <summary>Samples of the frames with which a browser keeps a connection alive, and ends it, while the game does not run.</summary>
    internal sealed class StandInFrames
    {
        public readonly byte[] Ping, Pong, Goodbye;

        public StandInFrames(Framing incoming, Framing outgoing)
        {
            ControlWriter server = new ControlWriter(incoming), client = new ControlWriter(outgoing);
            server.Ping(0);
            Ping = server.TakeAll();
            client.Pong(0, 0);
            Pong = client.TakeAll();
            client.Goodbye();
            Goodbye = client.TakeAll();
        }
    }
}
