namespace Netmsg
{
    using System;
    using System.Collections.Generic;

    /// <summary>Keeps a state up to date from the deltas of one connection.</summary>
    /// <typeparam name="T">The type of the state.</typeparam>
    public sealed class DeltaDecoder<T>
    {
        // A delta's first byte.
        private const ulong WholeState = 0, Changes = 1;

        private readonly NetLimits limits;
        private DeltaReader reader;
        private T state;
        private uint sequence;

        /// <summary>How the state was read. Null while there is none.</summary>
        private DeltaFormat<T> format;

        /// <summary>A decoder that waits for a whole state. The limits apply to the state, not to one delta.</summary>
        public DeltaDecoder(NetLimits limits = null)
        {
            this.limits = limits ?? NetLimits.Default;
            Reset();
        }

        /// <summary>
        /// Updates the state in place, and returns it. Do not change it: use Copy or CopyFrom for a
        /// state of your own.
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
        /// <remarks>A map inside a type that is sent whole, such as an enum, is not tracked and reports no keys.</remarks>
        public void GetAddedKeys<K, V>(Dictionary<K, V> map, List<K> keys) => Fill(keys, ChangesOf(map)?.Added);

        /// <summary>Fills a list with the keys that the last <see cref="Apply"/> removed from a map of the state.</summary>
        /// <remarks>A map inside a type that is sent whole, such as an enum, is not tracked and reports no keys.</remarks>
        public void GetRemovedKeys<K, V>(Dictionary<K, V> map, List<K> keys) => Fill(keys, ChangesOf(map)?.Removed);

        private void Read(Delta<T> delta)
        {
            DeltaBits bits = reader.Bits;
            bits.Begin(delta.Bytes, delta.Length);
            ulong kind = bits.Read(8);
            if (kind != WholeState && kind != Changes)
                throw new NetException(NetError.UnknownTag, "kind " + kind + " is not a layout of deltas that this version knows", 0);
            uint newSequence = (uint)bits.Read(32);
            if (kind == Changes) CheckBaseline(unchecked(newSequence - bits.ReadCount()), delta.Format);
            else if (format != null && format != delta.Format)
            {
                // Another field has the same C# type in another encoding, so nothing can be reused.
                Reset();
                Read(delta);
                return;
            }

            reader.ChangedMaps.Clear();
            if (kind == WholeState || bits.ReadBit()) reader.Apply(delta.Format, kind == WholeState, ref state);
            bits.End();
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
            reader = new DeltaReader(limits);
            state = default(T);
            format = null;
        }

        private DeltaMap<K, V> ChangesOf<K, V>(Dictionary<K, V> map)
        {
            if (map == null) throw new ArgumentNullException(nameof(map));
            reader.ChangedMaps.TryGetValue(map, out DeltaSlots changes);
            return (DeltaMap<K, V>)changes;
        }

        private static void Fill<K>(List<K> keys, List<K> source)
        {
            if (keys == null) throw new ArgumentNullException(nameof(keys));
            keys.Clear();
            // Mono's AddRange allocates a temporary array.
            for (int i = 0; source != null && i < source.Count; i++) keys.Add(source[i]);
        }
    }
}
