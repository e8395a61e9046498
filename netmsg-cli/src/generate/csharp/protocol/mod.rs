//! A protocol with its C# names and types. Whatever C# cannot express is refused here, so that
//! writing the code cannot fail.

mod constants;
mod decl;
mod initial;
mod lower;
mod memory;
mod scalar;
mod ty;

use std::collections::{HashMap, HashSet};
use std::ops::Index;

use anyhow::{Context, Result, ensure};

use super::names::{self, TypeName};
pub use constants::{Constants, FieldMax, MAX_CLASS};
use decl::Declarer;
pub use decl::{Decl, Field, Variant, VariantNames, is_csharp_enum};
pub use initial::Initial;
use lower::Lowering;
pub use scalar::{Scalar, Vector};
pub use ty::{Items, Ty, Wrapper};

use super::Options;
use super::base_names::BaseNames;
use crate::model::{self, TypeId};

pub struct CSharpProtocol<'a> {
    pub model: &'a model::Protocol,
    /// In the model's order. Index the protocol with a `TypeId` to get one.
    pub types: Vec<Decl<'a>>,
    pub sets: Vec<Set<'a>>,
    pub constants: Option<Constants<'a>>,
    /// Each distinct type of state that a `Delta` holds: on the wire, and in C#.
    pub delta_states: Vec<(&'a model::Type, Ty)>,
    pub base: BaseNames,
    /// The names that every class has, with spaces between them.
    pub class_members: String,
    /// Every part of the name of a type, set or namespace.
    pub words: HashSet<String>,
}

pub struct Set<'a> {
    pub name: TypeName,
    pub def: &'a model::Set,
    /// Each message, with the name of its event.
    pub messages: Vec<(TypeId, String)>,
}

impl<'a> CSharpProtocol<'a> {
    pub fn new(model: &'a model::Protocol, options: &Options) -> Result<Self> {
        let namespace = options.namespace.as_deref();
        let base = BaseNames::new(&options.base)?;
        let class_members = base.class_members();
        let in_type = |def: &model::TypeDef| format!("type `{}`", def.name);

        let lowering = Lowering::new(model);
        let mut declarer = Declarer { model, options, class_members: &class_members, lowering };
        let types =
            model.types.iter().map(|def| declarer.declare(def).with_context(|| in_type(def)));
        let types = types.collect::<Result<Vec<_>>>()?;
        let delta_states = declarer.lowering.delta_states;
        let sets = model.sets.iter().map(|def| {
            Set::new(def, namespace, &types).with_context(|| format!("set `{}`", def.name))
        });
        let sets = sets.collect::<Result<_>>()?;
        let constants = Constants::new(model, namespace).context("constants")?;

        let words = HashSet::new();
        let mut protocol =
            Self { model, types, sets, constants, delta_states, base, class_members, words };
        protocol.check_names()?;
        protocol.collect_words();
        protocol.find_initial_values();
        for decl in &protocol.types {
            protocol.check_memory(decl).with_context(|| in_type(decl.def))?;
        }
        protocol.mark_keys();
        protocol.find_sets();
        Ok(protocol)
    }

    /// The names of the types, then of the sets, and then of the class of constants.
    pub fn declared_names(&self) -> impl Iterator<Item = &TypeName> {
        let types = self.types.iter().map(|decl| &decl.name);
        let sets = self.sets.iter().map(|set| &set.name);
        types.chain(sets).chain(self.constants.iter().map(|constants| &constants.name))
    }

    /// The type of every field and delta state, and all the types inside those.
    fn all_parts(&self) -> impl Iterator<Item = &Ty> {
        let fields = self.types.iter().flat_map(Decl::fields).map(|field| &field.ty);
        fields.chain(self.delta_states.iter().map(|(_, state)| state)).flat_map(Ty::parts)
    }

    fn check_names(&self) -> Result<()> {
        let types = self.types.iter().map(|decl| decl.def.name.clone());
        let sets = self.sets.iter().map(|set| format!("set {}", set.def.name));
        let sources = types.chain(sets).chain(["the class of constants".into()]);
        let all: Vec<_> = self.declared_names().zip(sources).collect();
        for (name, source) in &all {
            let is_base_class = self.base.is_base_class(&name.full());
            ensure!(!is_base_class, "`{source}` has the name of a base class: rename it");
        }
        names::check_distinct(&all)
    }

    fn collect_words(&mut self) {
        let words =
            self.declared_names().flat_map(|name| name.namespace.split('.').chain([&*name.name]));
        self.words = words.map(String::from).collect();
    }

    fn mark_keys(&mut self) {
        let mut pending: Vec<_> =
            self.all_parts().filter_map(Ty::key).flat_map(Ty::classes).collect();
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut self.types[id.index()].is_key, true) {
                pending.extend(self[id].fields().flat_map(|field| field.ty.classes()));
            }
        }
    }

    fn find_sets(&mut self) {
        for (position, set) in self.sets.iter().enumerate() {
            for (message, _) in &set.messages {
                self.types[message.index()].sets.push(position);
            }
        }
    }
}

impl<'a> Index<TypeId> for CSharpProtocol<'a> {
    type Output = Decl<'a>;

    fn index(&self, id: TypeId) -> &Decl<'a> {
        &self.types[id.index()]
    }
}

impl<'a> Set<'a> {
    fn new(def: &'a model::Set, namespace: Option<&str>, types: &[Decl]) -> Result<Self> {
        let name = TypeName::of_set(&def.name, namespace)?;
        let mut namesakes = HashMap::<&str, usize>::new();
        for id in &def.messages {
            *namesakes.entry(&types[id.index()].name.name).or_default() += 1;
        }
        let mut scope = names::scope();
        let messages = def.messages.iter().map(|&id| {
            let Decl { name: message, def: source, .. } = &types[id.index()];
            let is_unique = namesakes[message.name.as_str()] == 1;
            let words = if is_unique { message.name.clone() } else { message.full() };
            let event = format!("On{}", words.replace(['.', '@'], ""));
            let event = names::identifier(&event, &[&name.name]);
            scope.claim(&event, &source.name).map(|()| (id, event))
        });
        Ok(Self { messages: messages.collect::<Result<_>>()?, name, def })
    }
}
