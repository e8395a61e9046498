//! Finds and runs the C# compilers: Mono's, which is of Unity's family, and that of .NET 8.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

use crate::tools::{folder_in_target, or_skip, starts, succeed};

/// Every .cs file at or under these paths.
pub fn sources(paths: &[&Path]) -> Vec<PathBuf> {
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(paths.iter().map(PathBuf::from)));
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension() == Some(OsStr::new("cs")) {
            found.push(std::path::absolute(path).unwrap());
        }
    }
    found.sort();
    found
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
        succeed(mcs.arg(format!("-out:{file}")).args(flags).args(sources(paths)));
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
    ("DOTNET_NOLOGO", "1"),
    ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
    ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
];

pub struct Dotnet(PathBuf);

impl Dotnet {
    /// Looks in `DOTNET_ROOT`, then on the `PATH`.
    pub fn find() -> Option<Self> {
        let rooted = env::var_os("DOTNET_ROOT").map(|root| Path::new(&root).join("dotnet"));
        let has_sdk = |dotnet: &PathBuf| {
            let sdks = Command::new(dotnet).arg("--list-sdks").envs(DOTNET_SETTINGS).output();
            sdks.is_ok_and(|sdks| {
                String::from_utf8_lossy(&sdks.stdout).lines().any(|sdk| sdk.starts_with("8."))
            })
        };
        let found = rooted.into_iter().chain(["dotnet".into()]).find(has_sdk).map(Self);
        or_skip(found, "the .NET 8 SDK, in DOTNET_ROOT or on the PATH (conda-forge: dotnet-sdk=8)")
    }

    /// Compiles for .NET Standard 2.1, as Unity does. It checks the XML docs, and runs .NET's analyzers.
    #[track_caller]
    pub fn check_library(&self, paths: &[&Path]) {
        let docs = "<GenerateDocumentationFile>true</GenerateDocumentationFile><EnableNETAnalyzers>true</EnableNETAnalyzers>";
        self.build(paths, &format!("<TargetFramework>netstandard2.1</TargetFramework>{docs}"));
    }

    /// Compiles a program that throws where arithmetic overflows.
    #[track_caller]
    pub fn compile(&self, paths: &[&Path]) -> Program {
        let settings = "<TargetFramework>net8.0</TargetFramework><OutputType>Exe</OutputType>\
            <UseAppHost>false</UseAppHost><RunAnalyzers>false</RunAnalyzers>\
            <CheckForOverflowUnderflow>true</CheckForOverflowUnderflow>";
        Program {
            runtime: self.0.clone(),
            folder: self.build(paths, settings),
            file: "out/Program.dll",
            aot_libraries: None,
        }
    }

    /// Builds offline as C# 7.2, with warnings as errors.
    #[track_caller]
    fn build(&self, paths: &[&Path], settings: &str) -> TempDir {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
        for (number, source) in sources(paths).iter().enumerate() {
            let name = format!("{number}-{}", source.file_name().unwrap().display());
            fs::copy(source, folder.path().join(name)).unwrap();
        }
        let strict =
            "<LangVersion>7.2</LangVersion><TreatWarningsAsErrors>true</TreatWarningsAsErrors>";
        write(
            "Program.csproj",
            &format!(
                r#"<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>{strict}{settings}</PropertyGroup></Project>"#
            ),
        );
        write(
            "nuget.config",
            "<configuration><packageSources><clear/></packageSources></configuration>",
        );
        write("global.json", r#"{"sdk": {"version": "8.0.100", "rollForward": "latestFeature"}}"#);
        let mut dotnet = Command::new(&self.0);
        dotnet.current_dir(&folder).envs(DOTNET_SETTINGS).env("DOTNET_CLI_HOME", folder.path());
        succeed(dotnet.args(["build", "--disable-build-servers", "--output", "out"]));
        folder
    }
}
