namespace Netmsg
{
    using System;
    using System.Collections.Generic;
    using Netmsg.Internal;

    /// <summary>Keeps a state up to date from the deltas of one connection.</summary>
    /// <typeparam name="T">The type of the state.</typeparam>
    public sealed class DeltaDecoder<T>
    {
        // A delta's first byte.
        private const ulong WholeState = 0, Changes = 1;

        private readonly NetLimits limits;
        private readonly BitReader bits = new BitReader();
        private readonly NetReader reader;
        private DeltaPatcher patcher;
        private T state;
        private uint sequence;

        /// <summary>How the state was read. Null while there is none.</summary>
        private DeltaFormat<T> format;

        /// <summary>A decoder that waits for a whole state. The limits apply to the state, not to one delta.</summary>
        public DeltaDecoder(NetLimits limits = null)
        {
            this.limits = limits ?? NetLimits.Default;
            reader = new NetReader(limits) { KeyChanges = new KeyChanges() };
        }

        /// <summary>
        /// Updates the state in place, and returns it. All of it is written, so what the game has changed in it
        /// is undone. Use Copy or CopyFrom for a state of your own.
        /// </summary>
        /// <exception cref="NetException">
        /// With <see cref="NetError.WrongBaseline"/>, the delta's baseline is not this state, and
        /// nothing was done. With any other kind, the delta is malformed or the state is over a limit.
        /// The decoder then drops its state, and takes only a whole state next.
        /// </exception>
        public T Apply(Delta<T> delta)
        {
            if (delta == null) throw new ArgumentNullException(nameof(delta));
            try
            {
                Read(delta);
                return state;
            }
            catch (NetException error)
            {
                if (error.Kind != NetError.WrongBaseline) Reset();
                error.InType("Delta<" + typeof(T).Name + ">");
                throw;
            }
        }

        /// <summary>Fills a list with the keys that the last <see cref="Apply"/> added to a map of the state.</summary>
        public void GetAddedKeys<K, V>(Dictionary<K, V> map, List<K> keys) => Fill(map, keys, true);

        /// <summary>Fills a list with the keys that the last <see cref="Apply"/> removed from a map of the state.</summary>
        public void GetRemovedKeys<K, V>(Dictionary<K, V> map, List<K> keys) => Fill(map, keys, false);

        private void Read(Delta<T> delta)
        {
            bits.Begin(delta.Bytes, 0, delta.Length);
            ulong kind = bits.Read(8);
            if (kind != WholeState && kind != Changes)
                throw new NetException(NetError.UnknownTag, "kind " + kind + " is not a layout of deltas that this version knows", 0);
            uint newSequence = (uint)bits.Read(32);
            if (kind == Changes) CheckBaseline(unchecked(newSequence - bits.ReadCount()), delta.Format);
            else if (format != delta.Format)
            {
                // Another field may have the same C# type in another encoding, so nothing is reused.
                Reset();
                patcher = new DeltaPatcher(delta.Format.Root, bits, limits);
            }

            if (kind == WholeState || bits.ReadBit()) patcher.Patch(kind == WholeState);
            else bits.End();
            reader.KeyChanges.Clear();
            reader.Begin(patcher.State.Array, 0, patcher.State.Length);
            delta.Format.Read(reader, ref state);
            format = delta.Format;
            sequence = newSequence;
        }

        private void CheckBaseline(uint baseline, DeltaFormat<T> deltaFormat)
        {
            if (format == deltaFormat && sequence == baseline) return;
            string held = format == null ? "has no state, and needs a whole one" : "has state " + sequence;
            throw new NetException(NetError.WrongBaseline, "the delta changes state " + baseline + ", but the decoder " + held);
        }

        private void Reset()
        {
            reader.KeyChanges.Clear();
            patcher = null;
            state = default(T);
            format = null;
        }

        private void Fill<K>(object map, List<K> keys, bool added)
        {
            if (map == null) throw new ArgumentNullException(nameof(map));
            if (keys == null) throw new ArgumentNullException(nameof(keys));
            List<K> source = reader.KeyChanges.Of<K>(map, added);
            keys.Clear();
            // Mono's AddRange allocates a temporary array.
            for (int i = 0; source != null && i < source.Count; i++) keys.Add(source[i]);
        }
    }
}
