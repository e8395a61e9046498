// Rust types that C# 7.2 does not have.
namespace Netmsg
{
    using System;

    /// <summary>Rust's (): no bytes on the wire.</summary>
    public struct Unit { }

    /// <summary>Rust's char: any Unicode scalar value, those above U+FFFF too.</summary>
    public readonly struct CodePoint : IEquatable<CodePoint>
    {
        /// <summary>The character with this number.</summary>
        /// <exception cref="ArgumentOutOfRangeException">It is a surrogate, or above U+10FFFF.</exception>
        public CodePoint(int value)
        {
            if (!IsValid(value)) throw new ArgumentOutOfRangeException(nameof(value), "not a Unicode scalar value");
            Value = value;
        }

        /// <summary>The character's number.</summary>
        public int Value { get; }

        /// <summary>The same character. Half of a surrogate pair throws.</summary>
        public static implicit operator CodePoint(char value) => new CodePoint(value);

        /// <inheritdoc/>
        public bool Equals(CodePoint other) => Value == other.Value;

        /// <inheritdoc/>
        public override bool Equals(object other) => other is CodePoint && Equals((CodePoint)other);

        /// <inheritdoc/>
        public override int GetHashCode() => Value;

        /// <summary>The character as one or two UTF-16 units.</summary>
        public override string ToString() => char.ConvertFromUtf32(Value);

        internal static bool IsValid(int value) => value >= 0 && value < 0xD800 || value > 0xDFFF && value <= 0x10FFFF;
    }

    /// <summary>Rust's u128, as two halves.</summary>
    public readonly struct U128 : IEquatable<U128>
    {
        /// <summary>The number high * 2^64 + low.</summary>
        public U128(ulong high, ulong low)
        {
            High = high;
            Low = low;
        }

        /// <summary>The upper 64 bits.</summary>
        public ulong High { get; }

        /// <summary>The lower 64 bits.</summary>
        public ulong Low { get; }

        /// <summary>The same number.</summary>
        public static implicit operator U128(ulong value) => new U128(0, value);

        /// <inheritdoc/>
        public bool Equals(U128 other) => High == other.High && Low == other.Low;

        /// <inheritdoc/>
        public override bool Equals(object other) => other is U128 && Equals((U128)other);

        /// <inheritdoc/>
        public override int GetHashCode() => unchecked(KeyComparer.Hash(KeyComparer.Hash(0, (long)High), (long)Low));

        /// <summary>The bits, in hexadecimal.</summary>
        public override string ToString() => "0x" + High.ToString("x16") + Low.ToString("x16");
    }

    /// <summary>Rust's i128, as two halves.</summary>
    public readonly struct I128 : IEquatable<I128>
    {
        /// <summary>The number high * 2^64 + low.</summary>
        public I128(long high, ulong low)
        {
            High = high;
            Low = low;
        }

        /// <summary>The upper 64 bits, with the sign.</summary>
        public long High { get; }

        /// <summary>The lower 64 bits.</summary>
        public ulong Low { get; }

        private U128 Bits => new U128(unchecked((ulong)High), Low);

        /// <summary>The same number.</summary>
        public static implicit operator I128(long value) => new I128(value >> 63, unchecked((ulong)value));

        /// <inheritdoc/>
        public bool Equals(I128 other) => Bits.Equals(other.Bits);

        /// <inheritdoc/>
        public override bool Equals(object other) => other is I128 && Equals((I128)other);

        /// <inheritdoc/>
        public override int GetHashCode() => Bits.GetHashCode();

        /// <summary>The bits, in hexadecimal.</summary>
        public override string ToString() => Bits.ToString();
    }

    /// <summary>An Option where null cannot stand for None: around another Option, or as a map's key. The default is None.</summary>
    public readonly struct Optional<T> : IEquatable<Optional<T>>
    {
        private readonly T value;

        /// <summary>Some(value).</summary>
        public Optional(T value)
        {
            this.value = value;
            HasValue = true;
        }

        /// <summary>Whether it is Some.</summary>
        public bool HasValue { get; }

        /// <summary>What Some holds.</summary>
        /// <exception cref="InvalidOperationException">It is None.</exception>
        public T Value
        {
            get
            {
                if (!HasValue) throw new InvalidOperationException("the Optional is None");
                return value;
            }
        }

        /// <summary>What Some holds, or the default of its type.</summary>
        public T GetValueOrDefault() => value;

        /// <inheritdoc/>
        public bool Equals(Optional<T> other) => HasValue == other.HasValue && KeyComparer.Same(value, other.value);

        /// <inheritdoc/>
        public override bool Equals(object other) => other is Optional<T> && Equals((Optional<T>)other);

        /// <inheritdoc/>
        public override int GetHashCode() => HasValue ? KeyComparer.Hash(1, (object)value) : 0;

        /// <inheritdoc/>
        public override string ToString() => HasValue ? "Some(" + value + ")" : "None";
    }
}
