use core::hash::{BuildHasher, Hash};

use ::indexmap::{IndexMap, IndexSet};

use super::*;

encode_map!(IndexMap<K, V, H>, H);
decode_entries!(
    [K: Decode<'de> + Eq + Hash, V: Decode<'de>, H: BuildHasher + Default] IndexMap<K, V, H>,
    (K, V), "key", INDEXED,
    size_table!((K, V), INDEXED), |map, (key, value)| map.insert(key, value).is_none(),
    delta_shape!(map);
);

encode_set!(IndexSet<T, H>, H);
decode_entries!(
    [T: Decode<'de> + Eq + Hash, H: BuildHasher + Default] IndexSet<T, H>,
    T, "item", INDEXED,
    size_table!(T, INDEXED), Self::insert,
    delta_shape!(set);
);

/// Each slot also holds a hash, and an index in the table.
const INDEXED: Overhead = Overhead { slot_bytes: 3 * size_of::<usize>(), ..TABLE };
