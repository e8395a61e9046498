//! Small pieces of C# syntax.

use crate::generate::text::{Code, doc_lines};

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
