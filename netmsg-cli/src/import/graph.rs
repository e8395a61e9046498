//! Works out which types hold which. A chain may be of any length, so nothing here recurses.

use std::collections::{BTreeMap, HashMap, HashSet};

use netmsg::schema::model::{Field, ShapeDef, Type, TypeDef};

pub type Types = BTreeMap<String, TypeDef>;

pub fn fields(def: &TypeDef) -> &[Field] {
    match &def.shape {
        ShapeDef::Struct(fields) => fields,
        ShapeDef::Enum(_) => &[],
    }
}

#[derive(Default)]
pub struct ByValue<'t> {
    /// Every type, ordered so that it follows the types that it holds directly (not in a
    /// collection).
    pub inner_first: Vec<&'t str>,
    /// The type and name of each field that closes a cycle.
    pub closing_fields: Vec<(&'t str, &'t str)>,
}

pub fn by_value(types: &Types) -> ByValue<'_> {
    let (mut found, mut is_open) = (ByValue::default(), HashMap::new());
    for (root, def) in types {
        if is_open.contains_key(root) {
            continue;
        }
        is_open.insert(root, true);
        let mut stack = vec![(root, fields(def).iter())];
        while let Some((owner, unseen)) = stack.last_mut() {
            match unseen.next() {
                Some(Field { name, ty: Type::Named(inner), .. }) => match is_open.get(inner) {
                    Some(true) => found.closing_fields.push((owner, name)),
                    Some(false) => {}
                    None => {
                        is_open.insert(inner, true);
                        stack.push((inner, fields(&types[inner]).iter()));
                    }
                },
                Some(_) => {}
                None => {
                    is_open.insert(owner, false);
                    found.inner_first.push(owner);
                    stack.pop();
                }
            }
        }
    }
    found
}

/// The data and enums that no message holds, however deep.
pub fn unsent(types: &Types) -> impl Iterator<Item = &String> {
    let mut pending: Vec<_> = types.iter().filter(|(_, def)| def.message.is_some()).collect();
    let mut reached: HashSet<_> = pending.iter().map(|(name, _)| *name).collect();
    while let Some((_, def)) = pending.pop() {
        for field in fields(def) {
            for ty in field.ty.children().into_iter().chain([&field.ty]) {
                if let Type::Named(name) = ty
                    && reached.insert(name)
                {
                    pending.push((name, &types[name]));
                }
            }
        }
    }
    types.keys().filter(move |name| !reached.contains(name))
}
