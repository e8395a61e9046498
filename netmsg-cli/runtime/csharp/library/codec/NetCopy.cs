namespace Netmsg
{
    using System;

    /// <summary>A generated class, which has the extension methods of <see cref="NetCopy"/>.</summary>
    /// <typeparam name="T">The class itself.</typeparam>
    public interface INetCopyable<T> where T : class { }

    /// <summary>Deep copies of generated classes. Only the protocol's fields are copied, not those that a partial class adds.</summary>
    public static class NetCopy
    {
        /// <summary>Returns a new value that equals this one, and shares no object with it that can change.</summary>
        /// <exception cref="NetException">The value holds itself.</exception>
        public static T Copy<T>(this INetCopyable<T> source) where T : class
        {
            if (source == null) throw new ArgumentNullException(nameof(source));
            return (T)new Copier().Data(null, (INetData)source);
        }

        /// <summary>
        /// Makes this value equal to another. It reuses the objects that it holds, and those that it
        /// has held, so it makes no garbage once it has been as large as the source.
        /// </summary>
        /// <exception cref="NetException">The source holds itself.</exception>
        public static void CopyFrom<T>(this INetCopyable<T> target, T source) where T : class
        {
            if (target == null) throw new ArgumentNullException(nameof(target));
            if (source == null) throw new ArgumentNullException(nameof(source));
            if (ReferenceEquals(target, source)) return;
            var data = (INetData)target;
            (data.Copier ?? (data.Copier = new Copier())).CopyInto(data, (INetData)source);
        }
    }
}
