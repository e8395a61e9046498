//! Small pieces of C# syntax.

use crate::generate::text::{Code, doc_lines};
use crate::model::{Count, Int, Len, Rotation, TextEncoding};

/// Adds an XML doc comment. Whatever the text is, the compiler reads it as text.
pub fn doc_comment(code: &mut Code, text: &str) {
    let escape =
        |line: String| line.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    match &doc_lines(text).into_iter().map(escape).collect::<Vec<_>>()[..] {
        [] => {}
        [line] => code.line(format_args!("/// <summary>{line}</summary>")),
        lines => {
            code.line("/// <summary>");
            lines.iter().for_each(|line| code.line(format!("/// {line}").trim_end()));
            code.line("/// </summary>");
        }
    }
}

/// Returns `new T()`, or `new T { a = 1 }`.
pub fn construct(class: &str, members: &str) -> String {
    if members.is_empty() {
        format!("new {class}()")
    } else {
        format!("new {class} {{ {members} }}")
    }
}

/// The most items of one `ValueTuple`. C# nests an eighth in a way that Mono's compiler cannot
/// follow, so the seventh item of a longer tuple holds all the rest.
const TUPLE_WIDTH: usize = 7;

/// Returns the member of a tuple that holds the item at `index`, such as `.Item7.Item2`. A tuple
/// of one item is that item.
pub fn tuple_member(index: usize, len: usize) -> String {
    if len == 1 {
        return String::new();
    }
    let before_rest = TUPLE_WIDTH - 1;
    if len <= TUPLE_WIDTH || index < before_rest {
        return format!(".Item{}", index + 1);
    }
    format!(".Item{TUPLE_WIDTH}{}", tuple_member(index - before_rest, len - before_rest))
}

pub fn tuple_type(types: &[String]) -> String {
    format!("ValueTuple<{}>", with_rest_nested(types, |start| tuple_type(&types[start..])))
}

pub fn new_tuple(types: &[String], values: &[String]) -> String {
    let values = with_rest_nested(values, |start| new_tuple(&types[start..], &values[start..]));
    format!("new {}({values})", tuple_type(types))
}

/// Joins `items` with commas. In a long tuple, `rest` spells all those from a position on as one.
fn with_rest_nested(items: &[String], rest: impl FnOnce(usize) -> String) -> String {
    if items.len() <= TUPLE_WIDTH {
        return items.join(", ");
    }
    format!("{}, {}", items[..TUPLE_WIDTH - 1].join(", "), rest(TUPLE_WIDTH - 1))
}

/// Returns the runtime's name for a kind of count.
pub fn len_argument(len: Len) -> &'static str {
    match len {
        Len::U8 => "Netmsg.Len.U8",
        Len::I16 => "Netmsg.Len.I16",
        Len::U16 => "Netmsg.Len.U16",
        Len::I32 => "Netmsg.Len.I32",
        Len::U32 => "Netmsg.Len.U32",
        Len::Rest => "Netmsg.Len.Rest",
        Len::I16Be => "Netmsg.Len.I16Be",
        Len::U16Be => "Netmsg.Len.U16Be",
        Len::I32Be => "Netmsg.Len.I32Be",
        Len::U32Be => "Netmsg.Len.U32Be",
        Len::Varint => "Netmsg.Len.Varint",
        Len::U16PlusOne => "Netmsg.Len.U16PlusOne",
        Len::U16PlusOneBe => "Netmsg.Len.U16PlusOneBe",
    }
}

/// Returns `, max: 160`, or nothing.
pub fn max_argument(count: Count) -> String {
    count.max.map(|max| format!(", max: {max}")).unwrap_or_default()
}

/// Returns the arguments that follow a string, leaving out those that have their usual value.
pub fn text_arguments(count: Count) -> String {
    if count.len == Len::I32 {
        return max_argument(count);
    }
    format!(", {}{}", len_argument(count.len), max_argument(count))
}

/// Returns what follows `Read` and `Write` in the name of the method for a string.
pub fn text_method(encoding: TextEncoding) -> &'static str {
    match encoding {
        TextEncoding::Utf8 => "String",
        TextEncoding::Utf16 => "Utf16",
    }
}

/// Returns the four components of a rotation: the fields of a quaternion, or the items of an array.
pub fn rotation_parts(rotation: Rotation, value: &str) -> [String; 4] {
    let parts = match rotation {
        Rotation::Quat => [".x", ".y", ".z", ".w"],
        Rotation::Array => ["[0]", "[1]", "[2]", "[3]"],
    };
    parts.map(|part| format!("{value}{part}"))
}

/// Returns the condition that an integer is 0.
pub fn is_zero(int: Int, value: &str) -> String {
    if int.width <= 8 {
        format!("{value} == 0")
    } else {
        format!("{value}.High == 0 && {value}.Low == 0")
    }
}
