//! Turns the manual in docs/ into modules, so that rustdoc shows it from the same source.

use std::path::Path;
use std::{env, fs, io};

use proc_macro2::TokenStream;
use pulldown_cmark::{Event, Options, Parser, Tag};
use quote::{format_ident, quote};

/// One documented, empty module for each page in the calling crate's docs/ folder.
pub fn modules() -> TokenStream {
    let folder = Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join("docs");
    read_pages(&folder).unwrap_or_else(|error| {
        // Not a compile error: git on Windows may check the link to docs/ out as a text file.
        let text = format!("The manual could not be read from {}: {error}", folder.display());
        quote!(#[doc = #text] pub mod missing {})
    })
}

fn read_pages(folder: &Path) -> io::Result<TokenStream> {
    let mut modules = TokenStream::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let Some(page) = path.file_name().and_then(|name| module_of(name.to_str()?)) else {
            continue;
        };
        let (name, text) = (format_ident!("{page}"), for_rustdoc(&fs::read_to_string(&path)?));
        modules.extend(quote!(#[doc = #text] pub mod #name {}));
    }
    Ok(modules)
}

/// `wire_format` for `wire-format.md`. `None` for anything but a page in the same folder.
fn module_of(file_name: &str) -> Option<String> {
    let stem = file_name.strip_suffix(".md").filter(|stem| !stem.contains('/'))?;
    Some(if stem == "README" { "start".into() } else { stem.replace('-', "_") })
}

/// Points links to other pages at their modules. A link to a file of the repository becomes plain
/// text, since rustdoc has no such file.
fn for_rustdoc(markdown: &str) -> String {
    let (mut output, mut copied) = (String::new(), 0);
    for (event, range) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
        let Event::Start(Tag::Link { dest_url: target, .. }) = event else { continue };
        let (file, anchor) = target.split_at(target.find('#').unwrap_or(target.len()));
        if file.is_empty() || file.contains("://") {
            continue;
        }
        let label = &markdown[range.start + "[".len()..range.end - target.len() - "]()".len()];
        output += &markdown[copied..range.start];
        output += &module_of(file)
            .map_or(label.into(), |page| format!("[{label}](crate::guide::{page}{anchor})"));
        copied = range.end;
    }
    output + &markdown[copied..]
}

#[test]
fn links_lead_to_modules_and_code_is_left_alone() {
    let page =
        "[a](wire-format.md#frames), [b](../examples/rooms), [c](#here)\n```\nf[0](x.md)\n```\n";
    let expected = "[a](crate::guide::wire_format#frames), b, [c](#here)\n```\nf[0](x.md)\n```\n";
    assert_eq!(for_rustdoc(page), expected);
}
