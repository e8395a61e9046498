//! Random schemas with every feature, random changes to them, and random values of their types.

mod changes;
mod history;
mod regroup;
pub mod tokens;
mod types;
mod values;

use fastrand::Rng;
use netmsg::Framing;
use netmsg::schema::model::{Field, MessageDef, SchemaFile, SetDef, ShapeDef, Type, TypeDef};
use netmsg_cli::model::Protocol;

pub use self::values::{Writer, count, number, ordered};

/// The name of the only message.
pub const MESSAGE: &str = "Msg";

pub struct Generator {
    pub rng: Rng,
    pub schema: SchemaFile,
    has_deltas: bool,
    /// How many names have been handed out. No name is used twice.
    names: usize,
}

impl Generator {
    /// Starts with a random schema of one message.
    pub fn new(seed: u64, has_deltas: bool) -> Self {
        let schema = SchemaFile { format: 2, ..SchemaFile::new([].into(), [].into(), [].into()) };
        let mut generator = Self { rng: Rng::with_seed(seed), schema, has_deltas, names: 0 };
        generator.attempt(|it| {
            let message = Some(MessageDef { id: 1, group: 0, exact: it.one_in(6) });
            let def = TypeDef { message, ..it.definition(3, true) };
            it.schema.types.insert(MESSAGE.into(), def);
            it.schema.sets.insert("Set".into(), SetDef::new(Framing::ID_LEN, vec![MESSAGE.into()]));
        });
        generator
    }

    /// Tries a random edit until it leaves a valid schema that differs from before. Some schemas allow none.
    fn attempt(&mut self, edit: impl Fn(&mut Self)) {
        let before = self.schema.clone();
        for _ in 0..100 {
            edit(self);
            self.drop_unused_types();
            if self.schema != before && Protocol::new(&self.schema).is_ok_and(|it| is_usable(&it)) {
                return;
            }
            self.schema = before.clone();
        }
    }

    fn drop_unused_types(&mut self) {
        let mut unused = std::mem::take(&mut self.schema.types);
        let mut pending = vec![Type::Named(MESSAGE.into())];
        while let Some(ty) = pending.pop() {
            pending.extend(ty.children().into_iter().cloned());
            if let Type::Named(name) = ty
                && let Some(def) = unused.remove(&name)
            {
                pending.extend(def.fields().map(|field| field.ty.clone()));
                self.schema.types.insert(name, def);
            }
        }
    }

    pub fn protocol(&self) -> Protocol {
        Protocol::new(&self.finished()).unwrap()
    }

    /// The schema so far. A `default` holds only a seed until here, where it becomes a value.
    pub fn finished(&self) -> SchemaFile {
        let (mut schema, draft) = (self.schema.clone(), Protocol::new(&self.schema).unwrap());
        for (def, resolved) in schema.types.values_mut().zip(&draft.types) {
            for (field, resolved) in field_lists(def).into_iter().flatten().zip(resolved.fields()) {
                if let Some(seed) = &mut field.default {
                    *seed = Writer::default_value(&draft, &resolved.ty, seed[0].into());
                }
            }
        }
        schema
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    fn pick<T>(&mut self, choices: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) -> T {
        self.rng.choice(choices).unwrap()
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn declare(&mut self, def: TypeDef) -> Type {
        let name = self.name("T");
        self.schema.types.insert(name.clone(), def);
        Type::Named(name)
    }
}

fn field_lists(def: &mut TypeDef) -> Vec<&mut Vec<Field>> {
    match &mut def.shape {
        ShapeDef::Struct(fields) => vec![fields],
        ShapeDef::Enum(def) => def.variants.iter_mut().map(|variant| &mut variant.fields).collect(),
    }
}

/// Whether every type has values, and no `rest` list has items without bytes, which it would lose.
fn is_usable(protocol: &Protocol) -> bool {
    use netmsg_cli::model::{Field, Type};
    let mut types = protocol.types.iter().flat_map(|def| def.fields()).flat_map(|it| it.ty.parts());
    let loses_items = |ty: &Type| {
        ty.is_rest()
            && matches!(ty, Type::List { .. } | Type::Map { .. })
            && ty.children().iter().all(|item| protocol.size(item).min == 0)
    };
    protocol.build_order(Field::required_types).len() == protocol.types.len()
        && !types.any(loses_items)
}
