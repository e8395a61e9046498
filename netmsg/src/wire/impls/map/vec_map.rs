use super::*;
use crate::wire::VecMap;

encode_map!(VecMap<K, V>);

impl<'de, K: Decode<'de>, V: Decode<'de>> Decode<'de> for VecMap<K, V> {
    decode_with_usual_prefix!();
    delta_shape!(map);
}

impl<'de, K: Decode<'de>, V: Decode<'de>> DecodePrefixed<'de> for VecMap<K, V> {
    fn decode_with<S: Style>(
        prefix: Prefix,
        reader: &mut Reader<'de>,
    ) -> Result<Self, DecodeError> {
        let count = read_count::<(K, V), S>(prefix, reader)?;
        let entry_cost = SLOTS_PER_ENTRY * (size_of::<(K, V)>() + size_of::<&[u8]>());
        reader.claim_memory(count.saturating_mul(entry_cost))?;
        // Keys are told apart by their bytes, so that they need neither `Ord` nor `Hash`.
        let mut keys = BTreeSet::new();
        let mut read_entry = |reader: &mut Reader<'de>| {
            let (start, mut at_key) = (reader.position(), reader.fork());
            let key = K::decode_styled::<S>(reader).map_err(|error| error.in_field("0"))?;
            if !keys.insert(at_key.read_bytes(reader.position() - start)?) {
                return Err(repeated(start, "key"));
            }
            Ok((key, V::decode_styled::<S>(reader).map_err(|error| error.in_field("1"))?))
        };
        reader.nested(|reader| {
            (0..count).map(|index| read_item::<(K, V), _>(index, reader, &mut read_entry)).collect()
        })
    }
}
