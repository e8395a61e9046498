//! The decoder's state, and the choice of a method for each wire type.

use super::limits::{Budget, Depth};
use super::{Fault, Node, Value};
use crate::model::{Count, Len, Protocol, Type};
use crate::words::counted;

pub(super) type Decoded<'p, T = Value<'p>> = Result<T, Fault<'p>>;

/// The count before the bytes of a `Delta`.
pub(super) const DELTA_COUNT: Count = Count { len: Len::Varint, max: None };

pub(super) struct Decoder<'p, 'b> {
    pub(super) protocol: &'p Protocol,
    /// The body, up to the end of the `sized` data being read.
    pub(super) bytes: &'b [u8],
    pub(super) position: usize,
    pub(super) budget: Budget,
    depth: Depth,
    /// Whether `bytes` are a default from the schema, and not a body.
    is_default: bool,
}

impl<'p, 'b> Decoder<'p, 'b> {
    pub(super) fn new(protocol: &'p Protocol, bytes: &'b [u8], budget: Budget) -> Self {
        Self { protocol, bytes, position: 0, budget, depth: Depth::default(), is_default: false }
    }

    pub(super) fn remaining(&self) -> usize {
        self.bytes.len() - self.position
    }

    /// A fault at the current position.
    pub(super) fn fault(&self, reason: String) -> Fault<'p> {
        Fault::at(self.position, reason)
    }

    /// Checks that `len` bytes are left for the value that began at `start`.
    pub(super) fn require(&self, len: usize, start: usize) -> Decoded<'p, ()> {
        match self.remaining() {
            left if left < len => Err(Fault::truncated(start, len, left)),
            _ => Ok(()),
        }
    }

    /// Takes the next `len` bytes of the value that began at `start`.
    pub(super) fn take(&mut self, len: usize, start: usize) -> Decoded<'p, &'b [u8]> {
        self.require(len, start)?;
        self.position += len;
        Ok(&self.bytes[self.position - len..self.position])
    }

    pub(super) fn expect_end(&self) -> Decoded<'p, ()> {
        match self.remaining() {
            0 => Ok(()),
            left => Err(self.fault(counted(left, "byte") + " left over")),
        }
    }

    fn max_depth(&self) -> Depth {
        if self.is_default { Depth::max_in_default(self.position) } else { Depth::MAX }
    }

    /// Runs `decode`, and makes a node of its value and of the bytes that it read.
    pub(super) fn spanned(
        &mut self,
        ty: Option<&'p Type>,
        decode: impl FnOnce(&mut Self) -> Decoded<'p>,
    ) -> Decoded<'p, Node<'p>> {
        let (start, max) = (self.position, self.max_depth());
        let entered = self.budget.spend(1).and_then(|()| self.depth.enter_value(max));
        entered.map_err(|reason| self.fault(reason))?;
        let value = decode(self)?;
        self.depth.values -= 1;
        Ok(Node { value, ty, span: Some(start..self.position) })
    }

    /// Runs `decode` inside a box or collection.
    pub(super) fn deeper<T>(
        &mut self,
        decode: impl FnOnce(&mut Self) -> Decoded<'p, T>,
    ) -> Decoded<'p, T> {
        self.depth.enter_level(self.max_depth()).map_err(|reason| self.fault(reason))?;
        let result = decode(self);
        self.depth.levels -= 1;
        result
    }

    pub(super) fn node(&mut self, ty: &'p Type) -> Decoded<'p, Node<'p>> {
        self.spanned(Some(ty.unboxed()), |this| this.value(ty))
    }

    /// Each arm is one call, which keeps this recursive function's stack frame small.
    fn value(&mut self, ty: &'p Type) -> Decoded<'p> {
        match ty {
            Type::Unit => self.tuple([]),
            Type::Bool => self.boolean(),
            Type::Char(endian) => self.character(*endian),
            Type::Int(int) => self.integer(*int),
            Type::NonZero(int) => self.non_zero(*int),
            Type::F32(endian) => self.f32(*endian),
            Type::F64(endian) => self.f64(*endian),
            Type::Quantized(range) => self.quantized(*range),
            Type::SmallestThree(_) => self.smallest_three(),
            Type::Duration => self.duration(),
            Type::IpAddr => self.ip_addr(),
            Type::SocketAddr => self.socket_addr(),
            Type::Uuid => self.uuid(),
            Type::String { encoding, count } => self.text(*encoding, *count),
            Type::Quat(endian) => self.repeated(Type::quat_component(*endian), 4),
            Type::Vector { item, count } => self.repeated(item, *count),
            Type::Array { item, count } => self.array(item, *count),
            Type::Tuple(items) => self.tuple(items),
            Type::List { item, kind, count } => self.list(item, *kind, *count),
            Type::Map { key, value, count } => self.map(key, value, *count),
            Type::Option(some) => self.option(some),
            Type::Result { ok, err } => self.result(ok, err),
            Type::Box(inner) => self.deeper(|this| this.value(inner)),
            Type::Opaque(inner) => self.value(inner),
            Type::Delta(_) => self.delta_bytes(),
            Type::Named(id) => self.data(*id),
        }
    }

    fn option(&mut self, some: &'p Type) -> Decoded<'p> {
        Ok(Value::Option(if self.flag()? { Some(self.node(some)?.into()) } else { None }))
    }

    fn result(&mut self, ok: &'p Type, err: &'p Type) -> Decoded<'p> {
        let is_ok = self.flag()?;
        let inner = Box::new(self.node(if is_ok { ok } else { err })?);
        Ok(Value::Result(if is_ok { Ok(inner) } else { Err(inner) }))
    }

    fn delta_bytes(&mut self) -> Decoded<'p> {
        Ok(Value::Delta(self.counted_bytes(DELTA_COUNT)?.into()))
    }

    /// The value of a field that was left out, from the bytes that the schema has for it.
    pub(super) fn default_value(&mut self, ty: &'p Type, bytes: &[u8]) -> Decoded<'p, Node<'p>> {
        self.budget.spend(bytes.len()).map_err(|reason| self.fault(reason))?;
        let mut inner = Decoder::new(self.protocol, bytes, self.budget);
        (inner.depth, inner.is_default) = (self.depth, true);
        let node = inner.node(ty)?;
        inner.expect_end()?;
        self.budget = inner.budget;
        Ok(Node { span: None, ..node })
    }
}
