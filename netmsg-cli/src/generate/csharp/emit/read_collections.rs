//! The statements that read lists, arrays, sets and maps, and reuse their items.

use super::syntax::{len_argument, max_argument};
use super::{File, put};
use crate::generate::csharp::protocol::{Items, Ty};
use crate::model::{Len, ListKind};

impl File<'_> {
    pub(super) fn read_list(
        &mut self,
        list: &Ty,
        kind: ListKind,
        item: &Ty,
        items: Items,
        place: &str,
    ) {
        let count = self.begin_items(list, items);
        match kind {
            ListKind::List => self.read_list_items(item, place, &count),
            ListKind::Array => self.read_array(item, place, &count),
            ListKind::Set => {
                put!(self, "{place} = {};", self.emptied(item, place, &count));
                self.for_each_entry(&count, "item", |file| {
                    format!("{place}.Add({})", file.read_local("item", item, None))
                });
            }
        }
        put!(self, "reader.Leave();");
    }

    pub(super) fn read_array(&mut self, item: &Ty, place: &str, count: &str) {
        put!(self, "{place} = reader.Resize({place}, {count});");
        match item.block_width() {
            Some(width) => put!(self, "reader.ReadBlock({place}, {width});"),
            None => self.for_each_index(count, |file, i| file.read(item, &format!("{place}[{i}]"))),
        }
    }

    pub(super) fn read_map(&mut self, map: &Ty, key: &Ty, value: &Ty, items: Items, place: &str) {
        let count = self.begin_items(map, items);
        let is_text = |ty: &Ty| ty.parts().iter().any(|part| matches!(part, Ty::Text(..)));
        // Reading starts from the old key, to reuse an equal string. It must not change an object in one.
        let reuses_key = is_text(key) && !key.holds_mutable_object();
        let reuses_value = is_text(value) || value.holds_mutable_object();
        let holds_objects = reuses_key || reuses_value;
        let (old, comparer) = (self.local("old"), self.comparer_argument(key));
        put!(
            self,
            "var {old} = reader.KeepEntries({place}, holdsObjects: {holds_objects}, count: {count}{comparer});"
        );
        put!(self, "{place} = {};", self.emptied(key, place, &count));
        self.for_each_entry(&count, "key", |file| {
            let key = file.read_local(
                "key",
                key,
                reuses_key.then(|| format!("{old}.NextKey")).as_deref(),
            );
            let previous = reuses_value.then(|| format!("{old}.Take({key})"));
            if previous.is_none() {
                put!(file, "{old}?.Take({key});");
            }
            format!(
                "{place}.TryAdd({key}, {})",
                file.read_local("item", value, previous.as_deref())
            )
        });
        put!(self, "{old}?.End({place});");
        put!(self, "reader.Leave();");
    }

    fn comparer_argument(&mut self, key: &Ty) -> String {
        self.comparer(key).map(|comparer| format!(", comparer: {comparer}")).unwrap_or_default()
    }

    /// Returns the call that empties a set or map, or creates one.
    pub(super) fn emptied(&mut self, key: &Ty, place: &str, count: &str) -> String {
        format!("reader.Empty({place}, {count}{})", self.comparer_argument(key))
    }

    /// Reads a collection's count, and returns the local that holds it.
    fn begin_items(&mut self, collection: &Ty, items: Items) -> String {
        let (memory, count) = (self.protocol.item_memory(collection, items), self.local("count"));
        let (len, max) = (len_argument(items.count.len), max_argument(items.count));
        if items.count.len != Len::Rest || items.size.is_fixed {
            let costs = format!("minLength: {}, memory: {memory}", items.size.min);
            put!(self, "int {count} = reader.BeginItems({len}, {costs}{max});");
            return count;
        }
        // Items of varying size that take the rest of the frame are read twice: first to count them.
        put!(self, "int {count} = 0;");
        put!(self, "var mark = reader.Mark();");
        let parts = collection.children().into_iter();
        let ahead: Vec<_> = parts.map(|part| (self.local("ahead"), part)).collect();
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

    fn read_list_items(&mut self, ty: &Ty, place: &str, count: &str) {
        let items = self.local("items");
        put!(self, "var {items} = {place} = reader.Resize({place}, {count});");
        self.for_each_index(count, |file, index| {
            if let Ty::Class(_) = ty.simplified() {
                // Only a new object is stored, since that costs about as much as reading a small one.
                let (item, class) = (file.local("item"), file.type_name(ty));
                put!(file, "var {item} = {items}[{index}] ?? ({items}[{index}] = new {class}());");
                return put!(file, "{item}.ReadFrom(reader);");
            }
            // A list's indexer returns a copy, so a tuple's fields cannot be set through it.
            let item = file.read_local("item", ty, Some(&format!("{items}[{index}]")));
            put!(file, "{items}[{index}] = {item};");
        });
    }

    /// `read` returns the call that adds an entry, which is false if the entry was there already.
    fn for_each_entry(&mut self, count: &str, what: &str, read: impl FnOnce(&mut Self) -> String) {
        self.for_each_index(count, |file, _| {
            let start = file.local("start");
            put!(file, "int {start} = reader.Offset;");
            put!(file, "if (!{}) throw reader.Duplicate(\"{what}\", {start});", read(file));
        });
    }
}
