//! The types that a `view` field can have, and those that can name its keys.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::String;

use crate::{Encode, VecMap};

/// A map that can be a `view` field.
#[diagnostic::on_unimplemented(
    message = "`view` needs a map, and `{Self}` is not one",
    label = "use a `BTreeMap`, `HashMap`, `IndexMap` or `VecMap`"
)]
pub trait ViewMap {
    /// The type of its keys.
    type Key: Encode;
    /// The type of its values.
    type Value: Encode;

    /// Whether its order is an accident, which other entries could change.
    const IS_HASHED: bool;

    /// Its entries, in order.
    fn entries(&self) -> impl Iterator<Item = (&Self::Key, &Self::Value)>;
}

macro_rules! view_map {
    ($map:ty, $is_hashed:literal $(, $hasher:ident)?) => {
        #[diagnostic::do_not_recommend]
        impl<K: Encode, V: Encode $(, $hasher)?> ViewMap for $map {
            type Key = K;
            type Value = V;

            const IS_HASHED: bool = $is_hashed;

            fn entries(&self) -> impl Iterator<Item = (&K, &V)> {
                self.iter().map(|entry| { let (key, value) = entry; (key, value) })
            }
        }
    };
}

view_map!(BTreeMap<K, V>, false);
view_map!(VecMap<K, V>, false);
#[cfg(feature = "std")]
view_map!(std::collections::HashMap<K, V, H>, true, H);
#[cfg(feature = "indexmap")]
view_map!(indexmap::IndexMap<K, V, H>, false, H);

macro_rules! view_map_behind {
    ($pointer:ty) => {
        #[diagnostic::do_not_recommend]
        impl<M: ViewMap> ViewMap for $pointer {
            type Key = M::Key;
            type Value = M::Value;

            const IS_HASHED: bool = M::IS_HASHED;

            fn entries(&self) -> impl Iterator<Item = (&M::Key, &M::Value)> {
                M::entries(self)
            }
        }
    };
}

view_map_behind!(Box<M>);
view_map_behind!(alloc::rc::Rc<M>);
#[cfg(target_has_atomic = "ptr")]
view_map_behind!(alloc::sync::Arc<M>);

/// What a view may give for a key of type `K`. It has the bytes of that key.
#[diagnostic::on_unimplemented(
    message = "the map's keys are `{K}`, and `{Self}` is neither that nor a reference to it"
)]
pub trait ViewKey<K> {
    /// The type that is encoded.
    type Sent: Encode + ?Sized;

    /// The key itself.
    fn sent(&self) -> &Self::Sent;
}

impl<K: Encode> ViewKey<K> for K {
    type Sent = K;

    fn sent(&self) -> &K {
        self
    }
}

impl<K: Encode> ViewKey<K> for &K {
    type Sent = K;

    fn sent(&self) -> &K {
        self
    }
}

impl ViewKey<String> for &str {
    type Sent = str;

    fn sent(&self) -> &str {
        self
    }
}
