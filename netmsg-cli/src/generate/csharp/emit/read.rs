//! The statements that read into a place, and reuse what it holds.

use netmsg::schema::model::{Len, ListKind};

use super::{File, enums, put};
use crate::generate::csharp::protocol::{Prefix, Scalar, ScalarKind, Ty, Value};

impl File<'_> {
    pub(super) fn read(&mut self, ty: &Ty, place: &str) {
        match ty {
            Ty::Scalar(Scalar { kind: ScalarKind::Vector, method, .. }) => {
                put!(self, "reader.Read{method}(ref {place});");
            }
            Ty::Scalar(_) | Ty::Enum(_) | Ty::Text(_) => {
                put!(self, "{place} = {};", self.read_expression(ty, place).unwrap_or_default());
            }
            Ty::List(kind, item, prefix) => {
                let count = self.begin_items(&[item], *kind == ListKind::Set, *prefix);
                match kind {
                    ListKind::List => self.read_list(item, place, &count),
                    ListKind::Array => self.read_array(item, place, &count),
                    ListKind::Set => self.read_set(item, place, &count),
                }
                put!(self, "reader.Leave();");
            }
            Ty::Map(key, value, prefix) => {
                let count = self.begin_items(&[key, value], true, *prefix);
                self.read_map(key, value, place, &count);
                put!(self, "reader.Leave();");
            }
            Ty::Array(item, count) => self.read_array(item, place, &count.to_string()),
            Ty::Tuple(items) => {
                for (number, item) in (1..).zip(items) {
                    self.read(item, &format!("{place}.Item{number}"));
                }
            }
            Ty::Nullable(some) | Ty::Optional(some) => {
                self.block("if (reader.ReadBool())", |file| file.read_some(ty, some, place));
                self.block("else", |file| file.reset(ty, place, &Value::Items(Vec::new())));
            }
            Ty::Boxed(held) => {
                put!(self, "reader.Enter();");
                self.read(held, place);
                put!(self, "reader.Leave();");
            }
            Ty::Class(_) => {
                put!(self, "if ({place} == null) {place} = new {}();", self.type_name(ty));
                put!(self, "{place}.ReadFrom(reader);");
            }
        }
    }

    /// Gives a place a known value. An empty list keeps its memory.
    pub(super) fn reset(&mut self, ty: &Ty, place: &str, value: &Value) {
        let is_empty = *value == Value::Items(Vec::new());
        let value = match ty.unboxed() {
            Ty::List(ListKind::Set, key, _) | Ty::Map(key, ..) if is_empty => {
                self.emptied(key, place, "0")
            }
            Ty::List(..) if is_empty => format!("reader.Resize({place}, 0)"),
            _ => self.literal(ty, value),
        };
        put!(self, "{place} = {value};");
    }

    /// For the types that one call reads.
    fn read_expression(&self, ty: &Ty, previous: &str) -> Option<String> {
        Some(match ty {
            Ty::Scalar(Scalar { kind: ScalarKind::Vector, .. }) => return None,
            Ty::Scalar(scalar) => format!("reader.Read{}()", scalar.method),
            Ty::Text(prefix) => format!("reader.ReadString({previous}{})", prefix.text_arguments()),
            Ty::Enum(at) => format!("{}(reader)", enums::codec(&self.protocol.types[*at], "Read")),
            _ => return None,
        })
    }

    /// Reads into a new local, which starts as `previous`, and gives its name.
    fn read_local(&mut self, name: &'static str, ty: &Ty, previous: Option<&str>) -> String {
        let local = self.local(name);
        if let Some(value) = self.read_expression(ty, previous.unwrap_or("null")) {
            put!(self, "var {local} = {value};");
            return local;
        }
        let previous = previous.map_or_else(|| self.zero(ty), String::from);
        put!(self, "var {local} = {previous};");
        self.read(ty, &local);
        local
    }

    fn read_some(&mut self, option: &Ty, some: &Ty, place: &str) {
        if option.is_reference() {
            put!(self, "reader.Claim({});", self.protocol.cost(some).memory);
            return self.read(some, place);
        }
        let value = self.read_local("some", some, Some(&format!("{place}.GetValueOrDefault()")));
        match option {
            Ty::Optional(_) => put!(self, "{place} = new {}({value});", self.type_name(option)),
            _ => put!(self, "{place} = {value};"),
        }
    }

    /// Gives the local that holds the count. Each item is made of `parts`.
    fn begin_items(&mut self, parts: &[&Ty], is_hashed: bool, prefix: Prefix) -> String {
        let (cost, count) = (self.protocol.item_cost(parts, is_hashed), self.local("count"));
        let (len, max, memory) = (prefix.len_argument(), prefix.max_argument(), cost.memory);
        if prefix.len != Len::Rest || cost.is_fixed {
            let costs = format!("minLength: {}, memory: {memory}", cost.min_len);
            put!(self, "int {count} = reader.BeginItems({len}, {costs}{max});");
            return count;
        }
        put!(self, "int {count} = 0;");
        put!(self, "var mark = reader.Mark();");
        let ahead: Vec<_> = parts.iter().map(|part| (self.local("ahead"), part)).collect();
        put!(self, "#pragma warning disable 219 // Read only to be counted.");
        for (local, part) in &ahead {
            put!(self, "var {local} = {};", self.zero(part));
        }
        put!(self, "#pragma warning restore 219");
        let head = format!("for (; reader.HasItem({count}, memory: {memory}{max}); {count}++)");
        self.block(head, |file| ahead.iter().for_each(|(local, part)| file.read(part, local)));
        put!(self, "reader.Rewind(mark);");
        put!(self, "reader.BeginItems({count}, memory: {memory});");
        count
    }

    fn read_list(&mut self, ty: &Ty, place: &str, count: &str) {
        let items = self.local("items");
        put!(self, "var {items} = {place} = reader.Resize({place}, {count});");
        self.for_each_index(count, |file, index| {
            if let Ty::Class(_) = ty {
                // Storing a reference in a list costs about as much as reading a small item.
                let (item, class) = (file.local("item"), file.type_name(ty));
                put!(file, "var {item} = {items}[{index}] ?? ({items}[{index}] = new {class}());");
                return put!(file, "{item}.ReadFrom(reader);");
            }
            // An item of a list is no variable, so a tuple's fields cannot be set in place.
            let item = file.read_local("item", ty, Some(&format!("{items}[{index}]")));
            put!(file, "{items}[{index}] = {item};");
        });
    }

    fn read_array(&mut self, item: &Ty, place: &str, count: &str) {
        put!(self, "{place} = reader.Resize({place}, {count});");
        match item.block_width() {
            Some(width) => put!(self, "reader.ReadBlock({place}, {width});"),
            None => self.for_each_index(count, |file, i| file.read(item, &format!("{place}[{i}]"))),
        }
    }

    fn read_set(&mut self, item: &Ty, place: &str, count: &str) {
        put!(self, "{place} = {};", self.emptied(item, place, count));
        self.for_each_entry(count, "item", |file| {
            format!("{place}.Add({})", file.read_local("item", item, None))
        });
    }

    fn read_map(&mut self, key: &Ty, value: &Ty, place: &str, count: &str) {
        let spare = value.is_reference().then(|| {
            let spares = self.local("spares");
            put!(self, "int {spares} = reader.KeepValues({place}, {count});");
            format!("({})reader.TakeSpare({spares})", self.type_name(value))
        });
        put!(self, "{place} = {};", self.emptied(key, place, count));
        self.for_each_entry(count, "key", |file| {
            let key = file.read_local("key", key, None);
            format!("{place}.TryAdd({key}, {})", file.read_local("item", value, spare.as_deref()))
        });
    }

    fn emptied(&mut self, key: &Ty, place: &str, count: &str) -> String {
        let comparer = self.comparer(key).map(|comparer| format!(", {comparer}"));
        format!("reader.Empty({place}, {count}{})", comparer.unwrap_or_default())
    }

    /// `read` gives the call that adds an entry, and says whether it was new.
    fn for_each_entry(&mut self, count: &str, what: &str, read: impl FnOnce(&mut Self) -> String) {
        self.for_each_index(count, |file, _| {
            let start = file.local("start");
            put!(file, "int {start} = reader.Offset;");
            put!(file, "if (!{}) throw reader.Duplicate(\"{what}\", {start});", read(file));
        });
    }
}
