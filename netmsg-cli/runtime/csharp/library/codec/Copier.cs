namespace Netmsg
{
    using System;
    using System.Collections.Generic;
    using System.Net;

    /// <summary>Returns a copy of `from`, which reuses the objects in `to`.</summary>
    internal delegate T CopyItem<T>(Copier copier, T to, T from);

    /// <summary>
    /// What generated code calls to copy a field. Each method is a <see cref="CopyItem{T}"/> for one
    /// kind of type. Objects that are no longer needed are kept as spares, for a later copy.
    /// </summary>
    internal sealed class Copier
    {
        /// <summary>
        /// The deepest nesting of objects. It stops a value that contains itself before the stack overflows.
        /// </summary>
        private const int MaxDepth = 1000;

        private Dictionary<Type, Stack<object>> spares;
        private int depth;

        public void CopyInto(INetData target, INetData source)
        {
            depth = 0;
            target.CopyFrom(source, this);
        }

        public T Data<T>(T to, T from) where T : class, INetData
        {
            to = Reuse(to, from);
            if (from == null) return null;
            if (++depth > MaxDepth) throw new NetException(NetError.DepthLimit, "nests deeper than " + MaxDepth + " objects, or holds itself");
            to = to ?? (T)from.New();
            to.CopyFrom(from, this);
            depth--;
            return to;
        }

        public List<T> List<T>(List<T> to, List<T> from, CopyItem<T> copy = null)
        {
            to = Reuse(to, from);
            if (from == null) return null;
            to = to ?? new List<T>(from.Count);
            for (int i = from.Count; copy != null && i < to.Count; i++) Recycle(to[i]);
            if (to.Count > from.Count) to.RemoveRange(from.Count, to.Count - from.Count);
            while (to.Count < from.Count) to.Add(default(T));
            for (int i = 0; i < from.Count; i++) to[i] = copy == null ? from[i] : copy(this, to[i], from[i]);
            return to;
        }

        public T[] Array<T>(T[] to, T[] from, CopyItem<T> copy = null)
        {
            to = Reuse(to, from);
            if (from == null) return null;
            System.Array.Resize(ref to, from.Length);
            if (copy == null) System.Array.Copy(from, to, from.Length);
            for (int i = 0; copy != null && i < from.Length; i++) to[i] = copy(this, to[i], from[i]);
            return to;
        }

        public HashSet<T> Set<T>(HashSet<T> to, HashSet<T> from, CopyItem<T> copy = null)
        {
            to = Reuse(to, from);
            if (from == null) return null;
            if (to == null || to.Comparer != from.Comparer) to = new HashSet<T>(from.Comparer);
            if (copy != null)
            {
                foreach (T item in to) Recycle(item);
            }
            to.Clear();
            foreach (T item in from) to.Add(copy == null ? item : copy(this, default(T), item));
            return to;
        }

        /// <summary>The copy has the source's order. The value of a key that stays keeps its objects.</summary>
        public Dictionary<K, V> Map<K, V>(Dictionary<K, V> to, Dictionary<K, V> from, CopyItem<K> copyKey = null, CopyItem<V> copyValue = null)
        {
            to = Reuse(to, from);
            if (from == null) return null;
            if (to == null || to.Comparer != from.Comparer) to = new Dictionary<K, V>(from.Count, from.Comparer);
            Dictionary<K, V> staying = copyKey == null && copyValue == null ? null : SetAside(to, from);
            to.Clear();
            foreach (var entry in from)
            {
                V old = default(V);
                staying?.TryGetValue(entry.Key, out old);
                K key = copyKey == null ? entry.Key : copyKey(this, default(K), entry.Key);
                to[key] = copyValue == null ? entry.Value : copyValue(this, old, entry.Value);
            }
            if (copyKey != null)
            {
                foreach (var entry in staying) Recycle(entry.Key);
            }
            staying?.Clear();
            Recycle(staying);
            return to;
        }

        public T? Nullable<T>(T? to, T? from, CopyItem<T> copy) where T : struct
        {
            return from.HasValue ? copy(this, to.GetValueOrDefault(), from.Value) : from;
        }

        public Optional<T> Optional<T>(Optional<T> to, Optional<T> from, CopyItem<T> copy)
        {
            T value = CopyIf(from.HasValue, to.GetValueOrDefault(), from.GetValueOrDefault(), copy);
            return from.HasValue ? new Optional<T>(value) : from;
        }

        public Result<T, E> Result<T, E>(Result<T, E> to, Result<T, E> from, CopyItem<T> copyValue = null, CopyItem<E> copyError = null)
        {
            T value = CopyIf(from.IsOk, to.GetValueOrDefault(), from.GetValueOrDefault(), copyValue);
            E error = CopyIf(!from.IsOk, to.GetErrorOrDefault(), from.GetErrorOrDefault(), copyError);
            return from.IsOk ? Netmsg.Result<T, E>.Ok(value) : Netmsg.Result<T, E>.Err(error);
        }

        public Delta<T> Delta<T>(Delta<T> to, Delta<T> from)
        {
            to = Reuse(to, from);
            if (from == null) return null;
            to = to ?? new Delta<T>();
            to.Set(from.Bytes, 0, from.Length, from.Format);
            return to;
        }

        public IPEndPoint EndPoint(IPEndPoint to, IPEndPoint from)
        {
            to = Reuse(to, from);
            if (from == null) return null;
            if (to == null) return new IPEndPoint(from.Address, from.Port);
            to.Address = from.Address;
            to.Port = from.Port;
            return to;
        }

        /// <summary>Returns an object of the same type as `from` to copy into: `to`, a spare, or null if there is neither.</summary>
        public T Reuse<T>(T to, T from) where T : class
        {
            // After an assignment the two may share an object, which must be left as it is.
            if (ReferenceEquals(to, from)) to = null;
            if (to != null && from != null && to.GetType() == from.GetType()) return to;
            Recycle(to);
            return from == null ? null : (T)TakeSpare(from.GetType());
        }

        private T CopyIf<T>(bool isPresent, T to, T from, CopyItem<T> copy)
        {
            if (copy == null) return from;
            if (isPresent) return copy(this, to, from);
            Recycle(to);
            return from;
        }

        /// <summary>Returns the entries whose keys the source has too. The objects of the others become spares.</summary>
        private Dictionary<K, V> SetAside<K, V>(Dictionary<K, V> to, Dictionary<K, V> from)
        {
            var staying = (Dictionary<K, V>)TakeSpare(typeof(Scratch<K, V>));
            if (staying == null || staying.Comparer != to.Comparer) staying = new Scratch<K, V>(to.Comparer);
            staying.EnsureCapacity(from.Count);
            foreach (var entry in to)
            {
                if (from.ContainsKey(entry.Key)) staying[entry.Key] = entry.Value;
                else
                {
                    Recycle(entry.Key);
                    Recycle(entry.Value);
                }
            }
            return staying;
        }

        private void Recycle<T>(T item)
        {
            if (typeof(T).IsValueType || item == null || item is string || item is IPAddress) return;
            if (spares == null) spares = new Dictionary<Type, Stack<object>>();
            if (!spares.TryGetValue(item.GetType(), out Stack<object> stack)) spares.Add(item.GetType(), stack = new Stack<object>());
            stack.Push(item);
        }

        private object TakeSpare(Type type)
        {
            return spares != null && spares.TryGetValue(type, out Stack<object> stack) && stack.Count > 0 ? stack.Pop() : null;
        }

        /// <summary>A type of its own, so that it is never mistaken for a spare map that still has entries.</summary>
        private sealed class Scratch<K, V> : Dictionary<K, V>
        {
            public Scratch(IEqualityComparer<K> comparer) : base(comparer) { }
        }
    }
}
