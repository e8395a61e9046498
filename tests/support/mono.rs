//! Finds and runs the C# compilers: Mono's, which is of Unity's family, and that of .NET 8.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

use crate::in_repository;
use crate::tools::{folder_in_target, or_skip, starts, succeed};

/// Every file with this extension at or under these paths.
pub fn files(paths: &[&Path], extension: &str) -> Vec<PathBuf> {
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(paths.iter().map(PathBuf::from)));
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension() == Some(OsStr::new(extension)) {
            found.push(std::path::absolute(path).unwrap());
        }
    }
    found.sort();
    found
}

/// The runner, the assertions and the hex that C# tests share.
pub fn check_class() -> PathBuf {
    in_repository("tests/support/Check.cs")
}

/// A compiled program.
pub struct Program {
    runtime: PathBuf,
    folder: TempDir,
    file: &'static str,
    aot_libraries: Option<OsString>,
}

impl Program {
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.runtime);
        if let Some(libraries) = &self.aot_libraries {
            command.arg("--full-aot").env("MONO_PATH", libraries);
        }
        command.arg(self.folder.path().join(self.file)).envs(DOTNET_SETTINGS);
        command
    }

    /// Runs it to a successful end, and gives its standard output.
    #[track_caller]
    pub fn run(&self, args: &[&str], input: &str) -> String {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(input.as_bytes()).unwrap();
        io::Seek::rewind(&mut stdin).unwrap();
        succeed(self.command().args(args).stdin(Stdio::from(stdin)))
    }
}

/// Names a folder with Mono's libraries, compiled ahead of time. When it is set, Mono's programs run
/// with no JIT, as they do on iOS and consoles. .ci/full-aot sets it.
const FULL_AOT_VARIABLE: &str = "NETMSG_MONO_FULL_AOT";

pub struct Mono(());

impl Mono {
    pub fn find() -> Option<Self> {
        let found = (starts("mcs") && starts("mono")).then_some(Self(()));
        or_skip(found, "mcs and mono (Debian: mono-mcs, mono-runtime)")
    }

    /// Compiles all under `paths` as C# 7.2, with warnings as errors.
    #[track_caller]
    pub fn compile(&self, paths: &[&Path], flags: &[&str]) -> Program {
        let folder = folder_in_target();
        let file = "Program.exe";
        let mut mcs = Command::new("mcs");
        mcs.current_dir(&folder).args(["-langversion:7.2", "-warnaserror", "-codepage:utf8"]);
        succeed(mcs.arg(format!("-out:{file}")).args(flags).args(files(paths, "cs")));
        let aot_libraries = env::var_os(FULL_AOT_VARIABLE);
        if let Some(libraries) = &aot_libraries {
            let mut mono = Command::new("mono");
            mono.current_dir(&folder).env("MONO_PATH", libraries);
            succeed(mono.args(["--aot=full", "-O=gsharedvt", file]));
        }
        Program { runtime: "mono".into(), folder, file, aot_libraries }
    }
}

const DOTNET_SETTINGS: [(&str, &str); 4] = [
    ("DOTNET_LTTNG", "0"),
    ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
    // These two pay off only in programs that run for long.
    ("DOTNET_TieredPGO", "0"),
    ("DOTNET_gcServer", "0"),
];

/// Runs the SDK's compiler directly, as Unity does. `dotnet build` would take half as long again.
pub struct Dotnet {
    host: PathBuf,
    sdk: PathBuf,
}

impl Dotnet {
    /// Looks in `DOTNET_ROOT`, then on the `PATH`.
    pub fn find() -> Option<Self> {
        let rooted = env::var_os("DOTNET_ROOT").map(|root| Path::new(&root).join("dotnet"));
        let with_sdk = |host: PathBuf| {
            let output = Command::new(&host).arg("--list-sdks").output().ok()?;
            // Each line is like `8.0.408 [/usr/lib/dotnet/sdk]`.
            let sdks = String::from_utf8_lossy(&output.stdout);
            let (version, folder) =
                sdks.lines().rfind(|sdk| sdk.starts_with("8."))?.split_once(' ')?;
            Some(Self { host, sdk: Path::new(folder.trim_matches(['[', ']'])).join(version) })
        };
        let found = rooted.into_iter().chain(["dotnet".into()]).find_map(with_sdk);
        or_skip(found, "the .NET 8 SDK, in DOTNET_ROOT or on the PATH (conda-forge: dotnet-sdk=8)")
    }

    /// Compiles for .NET Standard 2.1, as Unity does. It checks the XML docs, and runs .NET's analyzers.
    #[track_caller]
    pub fn check_library(&self, paths: &[&Path]) {
        let folder = self.sdk.join("Sdks/Microsoft.NET.Sdk/analyzers");
        let [common, csharp] = ["NetAnalyzers", "CSharp.NetAnalyzers"].map(|name| {
            format!("-analyzer:{}/Microsoft.CodeAnalysis.{name}.dll", folder.display())
        });
        let flags = ["-target:library", "-doc:Program.xml", &common, &csharp];
        self.build(paths, ("NETStandard.Library.Ref", "netstandard2.1"), &flags);
    }

    /// Compiles a program that throws where arithmetic overflows.
    #[track_caller]
    pub fn compile(&self, paths: &[&Path]) -> Program {
        let flags = ["-checked", "-warn:8"];
        let folder = self.build(paths, ("Microsoft.NETCore.App.Ref", "net8.0"), &flags);
        let runtime = r#"{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "8.0.0"}}}"#;
        fs::write(folder.path().join("Program.runtimeconfig.json"), runtime).unwrap();
        Program { runtime: self.host.clone(), folder, file: "Program.dll", aot_libraries: None }
    }

    /// Compiles as C# 7.2, with warnings as errors, against the libraries that a pack has for a framework.
    #[track_caller]
    fn build(&self, paths: &[&Path], (pack, framework): (&str, &str), flags: &[&str]) -> TempDir {
        let versions = fs::read_dir(self.sdk.join("../../packs").join(pack)).expect(pack);
        let mut folders = versions.map(|it| it.unwrap().path().join("ref").join(framework));
        let libraries = folders.find(|folder| folder.is_dir()).expect(framework);
        let (folder, mut csc) = (folder_in_target(), Command::new(&self.host));
        csc.current_dir(&folder).envs(DOTNET_SETTINGS).arg(self.sdk.join("Roslyn/bincore/csc.dll"));
        csc.args(["-noconfig", "-nostdlib", "-langversion:7.2", "-warnaserror"]);
        csc.args(["-out:Program.dll", "-debug:embedded"]).args(flags);
        csc.args(files(&[&libraries], "dll").iter().map(|it| format!("-r:{}", it.display())));
        succeed(csc.args(files(paths, "cs")));
        folder
    }
}
