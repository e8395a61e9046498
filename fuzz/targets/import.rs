//! The import of XML protocol files.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use netmsg::schema::model::SchemaFile;
use netmsg_cli::import::{Source, import};
use netmsg_fuzz::mutate;

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate::in_place(mutate::xml, data, size, max_size, seed)
        .unwrap_or_else(|| fuzzer_mutate(data, size, max_size))
});

fuzz_target!(|input: &[u8]| {
    let outputs = imported(input);
    if let Some((schema, rust)) = &outputs {
        assert_eq!(SchemaFile::from_json(&schema.to_json()).unwrap(), *schema);
        if let Err(error) = syn::parse_file(rust) {
            panic!("{error} in\n{rust}");
        }
    }

    // As an editor on Windows saves it.
    let Ok(text) = str::from_utf8(input) else { return };
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let saved = format!("\u{feff}{}", text.replace("\r\n", "\n").replace('\n', "\r\n"));
    assert_eq!(imported(saved.as_bytes()), outputs);
});

fn imported(xml: &[u8]) -> Option<(SchemaFile, String)> {
    match import(&[Source::new("f.xml", xml)]) {
        Ok(protocol) => {
            let rust = protocol.to_rust("protocol");
            Some((protocol.schema, rust))
        }
        Err(error) => {
            assert!(error.to_string().contains("f.xml:"), "a fault with no place: {error}");
            None
        }
    }
}
