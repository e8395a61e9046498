namespace Netmsg.Internal
{
    using System;
    using System.Collections.Generic;
    using System.IO;

    /// <summary>
    /// Numbers a connection's unreliable messages, and drops the states and messages that later ones have overtaken.
    /// It makes no garbage.
    /// </summary>
    internal sealed class Datagrams
    {
        // The most ids whose last unreliable message is remembered. Those of further ids are dropped.
        private const int MaxIds = 1024;

        // The newest number of each slot, and of each group and id.
        private readonly Dictionary<long, uint> states = new Dictionary<long, uint>(), messages = new Dictionary<long, uint>();
        private readonly NetWriter acknowledgement = new NetWriter();
        private readonly BitReader bits = new BitReader();
        private readonly ControlWriter control;
        private readonly Framing incoming;
        private uint lastSent;

        // The numbers that were announced for the next message of the stream, and of the datagram.
        private uint? nextOnStream, nextInDatagram;

        // The datagram that is being read.
        private byte[] buffer;
        private int position, length;

        public Datagrams(Framing incoming, Framing outgoing, bool areAnnounced)
        {
            this.incoming = incoming;
            control = new ControlWriter(outgoing);
            AreAnnounced = areAnnounced;
        }

        /// <summary>Whether the greeting says that some link may have datagrams.</summary>
        public bool AreAnnounced { get; }

        /// <summary>The current link, if it is welcomed and has datagrams.</summary>
        public INetDatagramTransport Link { get; set; }

        /// <summary>Writes the frame that goes before an unreliable message, if this connection needs one.</summary>
        public void WriteNextNumber(NetWriter writer)
        {
            if (!AreAnnounced) return;
            control.Unreliable(unchecked(++lastSent));
            control.MoveTo(writer);
        }

        /// <summary>Returns false if the bytes must take the stream.</summary>
        public bool TrySend(byte[] bytes, int offset, int count)
        {
            try
            {
                if (Link == null || count > Link.MaxDatagramLength) return false;
                Link.SendDatagram(bytes, offset, count);
            }
            catch (Exception)
            {
                // The datagram is lost. If the link is too, its stream says so.
            }
            return true;
        }

        /// <summary>Begins the next datagram. Returns false if none is waiting.</summary>
        public bool Receive()
        {
            if (Link == null) return false;
            buffer = buffer ?? new byte[ushort.MaxValue];
            position = 0;
            nextInDatagram = null;
            return (length = Link.ReceiveDatagram(buffer)) > 0;
        }

        /// <summary>Gives the datagram's next frame that the game should get. Bad bytes in it are ignored.</summary>
        public bool TryNext(out Frame frame)
        {
            try
            {
                while (position < length && incoming.TryReadFrame(buffer, position, length - position, out frame))
                {
                    position = frame.Offset + frame.Length;
                    if (Admit(frame, ref nextInDatagram, true)) return true;
                }
            }
            catch (Exception error) when (error is NetException || error is InvalidDataException)
            {
            }
            length = 0;
            frame = default(Frame);
            return false;
        }

        /// <summary>Whether the game should get a frame of the stream that counts in its positions.</summary>
        public bool AdmitFromStream(Frame frame) => Admit(frame, ref nextOnStream, false);

        private static int Distance(uint number, uint other) => unchecked((int)(number - other));

        private bool Admit(Frame frame, ref uint? announced, bool isDatagram)
        {
            uint? number = announced;
            announced = null;
            if (!incoming.IsControl(frame)) return number == null ? !isDatagram : AdmitMessage(frame, number.Value);
            if (SyncedStates.IsSyncFrame(frame)) return AdmitState(frame, isDatagram);
            if (ControlReader.KindOf(frame) != ControlKind.Unreliable) return false;
            if (number != null) throw new InvalidDataException("two numbers for one unreliable message");
            var fields = new ControlReader(frame);
            fields.Number(1);
            announced = (uint)fields.Number(4);
            return false;
        }

        private bool AdmitMessage(Frame frame, uint number)
        {
            long key = (long)frame.Group << 32 | unchecked((uint)frame.Id);
            bool isAdmitted = messages.TryGetValue(key, out uint newest) ? Distance(number, newest) > 0 : messages.Count < MaxIds;
            if (isAdmitted) messages[key] = number;
            return isAdmitted;
        }

        private bool AdmitState(Frame frame, bool isDatagram)
        {
            StateHeader state = StateHeader.Read(frame, bits);
            if (state.Number == null)
            {
                if (!isDatagram) states.Remove(state.Slot);
                return !isDatagram;
            }
            uint number = state.Number.Value;
            if (states.TryGetValue(state.Slot, out uint newest))
            {
                // A datagram that is further ahead has overtaken its baseline.
                int ahead = Distance(number, newest);
                if (ahead <= 0 || isDatagram && ahead > state.Back) return false;
            }
            else if (isDatagram) return false;
            states[state.Slot] = number;
            control.Acknowledgement(state.Slot, number);
            acknowledgement.Clear();
            control.MoveTo(acknowledgement);
            TrySend(acknowledgement.Buffer, 0, acknowledgement.Length);
            return true;
        }
    }
}
