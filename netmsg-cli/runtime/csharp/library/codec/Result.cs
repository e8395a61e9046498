namespace Netmsg
{
    using System;

    /// <summary>Rust's Result: a value, or an error.</summary>
    /// <typeparam name="T">What Ok holds.</typeparam>
    /// <typeparam name="E">What Err holds.</typeparam>
    public readonly struct Result<T, E> : IEquatable<Result<T, E>>
    {
        private readonly T value;
        private readonly E error;

        private Result(bool isOk, T value, E error)
        {
            IsOk = isOk;
            this.value = value;
            this.error = error;
        }

        /// <summary>Whether it holds a value, and not an error.</summary>
        public bool IsOk { get; }

        /// <summary>What Ok holds.</summary>
        /// <exception cref="InvalidOperationException">It is an error.</exception>
        public T Value
        {
            get
            {
                if (!IsOk) throw new InvalidOperationException("the Result is " + this);
                return value;
            }
        }

        /// <summary>What Err holds.</summary>
        /// <exception cref="InvalidOperationException">It is a value.</exception>
        public E Error
        {
            get
            {
                if (IsOk) throw new InvalidOperationException("the Result is " + this);
                return error;
            }
        }

        /// <summary>Returns Ok(value).</summary>
        public static Result<T, E> Ok(T value) => new Result<T, E>(true, value, default(E));

        /// <summary>Returns Err(error).</summary>
        public static Result<T, E> Err(E error) => new Result<T, E>(false, default(T), error);

        /// <summary>Returns what Ok holds, or the default of its type.</summary>
        public T GetValueOrDefault() => value;

        /// <summary>Returns what Err holds, or the default of its type.</summary>
        public E GetErrorOrDefault() => error;

        /// <inheritdoc/>
        public bool Equals(Result<T, E> other) => IsOk == other.IsOk && KeyComparer.Same(Held, other.Held);

        /// <inheritdoc/>
        public override bool Equals(object other) => other is Result<T, E> && Equals((Result<T, E>)other);

        /// <inheritdoc/>
        public override int GetHashCode() => KeyComparer.Hash(IsOk ? 1 : 0, Held);

        /// <inheritdoc/>
        public override string ToString() => (IsOk ? "Ok(" : "Err(") + Held + ")";

        private object Held => IsOk ? (object)value : error;
    }
}
