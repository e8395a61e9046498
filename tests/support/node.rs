//! Finds and runs Node, the packages that `npm ci` installs, and Chromium.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::in_repository;
use crate::tools::{or_skip, starts, succeed};

/// Node, with the packages of the repository's package.json.
pub struct Node {
    /// Holds the scripts that `script` has bundled.
    bundles: TempDir,
}

impl Node {
    pub fn find() -> Option<Self> {
        let is_ready = starts("node") && in_repository("node_modules/esbuild").exists();
        let found = is_ready.then(|| Self { bundles: folder_beside_packages() });
        or_skip(found, "Node 20 or later, and `npm ci` in the repository's root")
    }

    /// The command of a Node that runs TypeScript as it is: the path in `RECENT_NODE`, or else `node`.
    pub fn that_strips_types() -> Option<Command> {
        let path = env::var_os("RECENT_NODE").unwrap_or_else(|| "node".into());
        let check = ["--eval", "process.exit(process.features.typescript ? 0 : 1)"];
        let strips = Command::new(&path).args(check).status().is_ok_and(|status| status.success());
        or_skip(
            strips.then(|| Command::new(path)),
            "Node 22.18 or later, as `node` or in `RECENT_NODE`",
        )
    }

    /// A temporary folder in which scripts can import the repository's packages.
    pub fn folder(&self) -> TempDir {
        folder_beside_packages()
    }

    /// The command of a package, such as `tsc`, `oxlint` or `esbuild`.
    pub fn tool(&self, name: &str) -> Command {
        let extension = if cfg!(windows) { "cmd" } else { "" };
        Command::new(in_repository("node_modules/.bin").join(name).with_extension(extension))
    }

    /// Bundles a TypeScript or JavaScript file into one ES module for browsers.
    #[track_caller]
    pub fn bundle(&self, entry: &Path, output: &Path, flags: &[&str]) {
        let mut esbuild = self.tool("esbuild");
        esbuild.arg(entry).args(["--bundle", "--format=esm", "--log-level=warning"]).args(flags);
        succeed(esbuild.arg(format!("--outfile={}", output.display())));
    }

    /// A command that runs a TypeScript or JavaScript file in Node. Keep `self` until it has started.
    #[track_caller]
    pub fn script(&self, entry: &Path) -> Command {
        let output = self.bundles.path().join(entry.file_name().unwrap()).with_extension("mjs");
        self.bundle(entry, &output, &["--platform=node", "--packages=external", "--sourcemap"]);
        let mut node = Command::new("node");
        node.arg("--enable-source-maps").arg(output);
        node
    }
}

fn folder_beside_packages() -> TempDir {
    let parent = in_repository("target/node");
    fs::create_dir_all(&parent).unwrap();
    // Tools pass over folders whose names begin with a dot, as `tempfile`'s do by default.
    TempDir::with_prefix_in("test-", parent).unwrap()
}

/// Headless Chromium, driven from Node by browser.ts.
pub struct Chromium {
    pub node: Node,
    pub path: PathBuf,
}

impl Chromium {
    /// Takes the path in `CHROMIUM`, or looks on the `PATH`.
    pub fn find() -> Option<Self> {
        let node = Node::find()?;
        let folders = env::var_os("PATH").unwrap_or_default();
        let on_path = env::split_paths(&folders)
            .flat_map(|folder| ["chromium", "chromium-browser"].map(|name| folder.join(name)))
            .find(|path| path.is_file());
        let path = env::var_os("CHROMIUM").map(PathBuf::from).or(on_path);
        or_skip(path, "Chromium (Debian: chromium)").map(|path| Self { node, path })
    }

    /// The flag that makes Chromium trust the first certificate in this PEM text.
    #[track_caller]
    pub fn flag_to_trust(pem: &str) -> String {
        let hash_of_key = "const key = new crypto.X509Certificate(process.env.PEM).publicKey;
            const der = key.export({ type: 'spki', format: 'der' });
            crypto.createHash('sha256').update(der).digest('base64')";
        let hash = succeed(Command::new("node").args(["--print", hash_of_key]).env("PEM", pem));
        format!("--ignore-certificate-errors-spki-list={}", hash.trim())
    }

    /// As [`Node::script`], for a script that calls `launch` of browser.ts.
    #[track_caller]
    pub fn script(&self, entry: &Path) -> Command {
        let mut command = self.node.script(entry);
        command.env("CHROMIUM", &self.path);
        command
    }

    /// Serves `folder`, opens `page` (such as `index.html?port=80`) with these extra Chromium flags, and
    /// returns the text that the page stores in `globalThis.result`. An uncaught error fails the test.
    #[track_caller]
    pub fn result_of(&self, folder: &Path, page: &str, flags: &[&str]) -> String {
        let mut command = self.script(&in_repository("tests/support/open-page.ts"));
        command.arg(folder).arg(page).env("CHROMIUM_FLAGS", flags.join("\n"));
        succeed(&mut command).trim_end().to_owned()
    }
}
