use alloc::vec::{self, Vec};
use core::borrow::Borrow;
use core::ops::{Deref, DerefMut};
use core::slice;

/// A map that keeps its entries in the order of the wire, and takes any type as a key.
///
/// A C# `Dictionary` sends its entries in an order of its own, which `HashMap` and `BTreeMap` lose.
/// This is a `Vec<(K, V)>`, with its methods, that the schema and the generated C# see as a map.
/// Decoding refuses two keys with the same bytes; the sender must not add a key twice.
///
/// ```
/// use netmsg::VecMap;
///
/// let mut tolls = VecMap::from([(9, 300), (2, 50)]);
/// tolls.push((4, 0));
///
/// let received: VecMap<i32, i32> = netmsg::from_slice(&netmsg::to_vec(&tolls)?)?;
/// assert_eq!(received[..], [(9, 300), (2, 50), (4, 0)]);
/// assert_eq!(received.value_of(&2), Some(&50));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VecMap<K, V>(pub Vec<(K, V)>);

impl<K, V> VecMap<K, V> {
    /// An empty map.
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    /// The value of a key, by a linear search. For many look-ups, collect into a `HashMap`.
    pub fn value_of<Q: PartialEq + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        self.iter().find(|(held, _)| held.borrow() == key).map(|(_, value)| value)
    }
}

impl<K, V> Default for VecMap<K, V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<K, V> Deref for VecMap<K, V> {
    type Target = Vec<(K, V)>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<K, V> DerefMut for VecMap<K, V> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<K, V, const N: usize> From<[(K, V); N]> for VecMap<K, V> {
    fn from(entries: [(K, V); N]) -> Self {
        Self(entries.into())
    }
}

impl<K, V> FromIterator<(K, V)> for VecMap<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}

impl<K, V> IntoIterator for VecMap<K, V> {
    type Item = (K, V);
    type IntoIter = vec::IntoIter<(K, V)>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a, K, V> IntoIterator for &'a VecMap<K, V> {
    type Item = &'a (K, V);
    type IntoIter = slice::Iter<'a, (K, V)>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}
