//! Compiles and runs every Rust snippet in the docs, as doctests.

#[cfg(test)]
mod links;

macro_rules! pages {
    ($($name:ident = $path:literal,)*) => {
        $(
            #[cfg(doctest)]
            #[doc = include_str!(concat!("../../", $path))]
            mod $name {}
        )*

        #[test]
        fn no_page_is_left_out() {
            for entry in std::fs::read_dir(support::in_repository("docs")).unwrap() {
                let page = format!("docs/{}", entry.unwrap().file_name().display());
                assert!([$($path),*].contains(&&*page), "{page}");
            }
        }
    };
}

pages! {
    readme = "README.md",
    start = "docs/README.md",
    whole_server = "docs/whole-server.md",
    attributes = "docs/attributes.md",
    codecs = "docs/codecs.md",
    connections = "docs/connections.md",
    datagrams = "docs/datagrams.md",
    discovery = "docs/discovery.md",
    encodings = "docs/encodings.md",
    evolving = "docs/evolving.md",
    import = "docs/import.md",
    inspecting = "docs/inspecting.md",
    limits = "docs/limits.md",
    managed = "docs/managed.md",
    migrating = "docs/migrating.md",
    operating = "docs/operating.md",
    performance = "docs/performance.md",
    performance_clients = "docs/performance-clients.md",
    performance_links = "docs/performance-links.md",
    performance_servers = "docs/performance-servers.md",
    performance_sync = "docs/performance-sync.md",
    receiving = "docs/receiving.md",
    schema = "docs/schema.md",
    secure = "docs/secure.md",
    servers = "docs/servers.md",
    several_servers = "docs/several-servers.md",
    snapshots = "docs/snapshots.md",
    sync_format = "docs/sync-format.md",
    transports = "docs/transports.md",
    typescript = "docs/typescript.md",
    typescript_client = "docs/typescript-client.md",
    unity = "docs/unity.md",
    unity_client = "docs/unity-client.md",
    unity_messages = "docs/unity-messages.md",
    unity_transports = "docs/unity-transports.md",
    wire_format = "docs/wire-format.md",
}
