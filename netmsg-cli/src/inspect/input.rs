//! The arguments that `decode` and `verify` share.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, ensure};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::capture::Filter;
use super::catalog::Catalog;
use super::event::Sink;
use super::hex_text;
use super::reader::{read_input, read_stream};
use crate::model::Protocol;

/// `--shipped` takes every file after it, and a file in the wrong place is taken for a schema.
const ORDER: &str = "name the schema, then the input, and then any --shipped files";

/// The most hex that is read. It is held whole, so that a typo is found before anything is printed.
const MAX_HEX_LEN: u64 = 64 << 20;

/// How long a run lasts before it shows a progress bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub(super) struct Input {
    /// The schema file
    schema: PathBuf,
    /// A recording, a pcap or pcapng capture, or a raw stream of frames; `-` for standard input
    #[arg(required_unless_present_any = ["hex", "shipped"])]
    file: Option<PathBuf>,
    /// Frames as hex, such as "E9-03-00-00 ..."; `-` reads the hex from standard input
    #[arg(long, conflicts_with_all = ["file", "port"])]
    hex: Option<String>,
    /// Read every frame by this set [default: the sender's own set, or the one that its frames fit]
    #[arg(long, value_name = "NAME")]
    set: Option<String>,
    /// The schema files of older clients, after the input. Each client is read by the one that it greets with
    #[arg(long, value_name = "FILE", num_args = 1..)]
    shipped: Vec<PathBuf>,
    #[command(flatten)]
    filter: Filter,
}

impl Input {
    /// Whether bytes may come slowly, as from a running capture.
    pub(super) fn may_be_live(&self) -> bool {
        self.file.as_ref().is_some_and(|path| !path.is_file())
    }

    pub(super) fn read(&self, shows_progress: bool, sink: &mut Sink<'_>) -> anyhow::Result<()> {
        ensure!(self.file.is_some() || self.hex.is_some(), "no input is given: {ORDER}");
        let protocol = load_schema(&self.schema)?;
        let shipped =
            self.shipped.iter().map(|path| load_schema(path)).collect::<Result<Vec<_>, _>>()?;
        let mut catalog = Catalog::new(&protocol, self.set.as_deref())
            .with_context(|| self.schema.display().to_string())?;
        for (protocol, path) in shipped.iter().zip(&self.shipped) {
            catalog.add_shipped(protocol).with_context(|| path.display().to_string())?;
        }
        let Some(path) = &self.file else {
            return read_stream(&catalog, &mut self.hex_bytes()?.as_slice(), sink);
        };
        let (source, len, name) = open(path)?;
        let mut source = Progress::new(source, len, shows_progress);
        read_input(&catalog, &self.filter, &mut source, sink).context(name)
    }

    fn hex_bytes(&self) -> anyhow::Result<Vec<u8>> {
        if let Some(text) = self.hex.as_deref().filter(|text| *text != "-") {
            return hex_text::parse(text);
        }
        let mut bytes = Vec::new();
        io::stdin().take(MAX_HEX_LEN + 1).read_to_end(&mut bytes).context("cannot read the hex")?;
        ensure!(bytes.len() as u64 <= MAX_HEX_LEN, "the hex is over {MAX_HEX_LEN} bytes long");
        hex_text::parse(&encoding_rs::UTF_8.decode(&bytes).0)
    }
}

/// A file that is not named as JSON may be an input in the wrong place.
fn load_schema(path: &Path) -> anyhow::Result<Protocol> {
    let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    Protocol::load(path)
        .map_err(|error| if is_json { error.into() } else { anyhow!("{error}\n{ORDER}") })
}

/// Returns the bytes, their count if it is known, and a name for errors.
fn open(path: &Path) -> anyhow::Result<(Box<dyn Read>, Option<u64>, String)> {
    if path == Path::new("-") {
        return Ok((Box::new(io::stdin()), None, "standard input".into()));
    }
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    let len = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
    Ok((Box::new(file), len, path.display().to_string()))
}

/// Shows how much has been read, if standard error is a terminal.
struct Progress {
    source: Box<dyn Read>,
    bar: ProgressBar,
    shows_at: Option<Instant>,
}

impl Progress {
    fn new(source: Box<dyn Read>, len: Option<u64>, is_wanted: bool) -> Self {
        let template = match len {
            Some(_) => "{wide_bar} {bytes} of {total_bytes}, {eta} left",
            None => "{bytes} read",
        };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar =
            ProgressBar::with_draw_target(len, ProgressDrawTarget::hidden()).with_style(style);
        Self { source, bar, shows_at: is_wanted.then(|| Instant::now() + PROGRESS_DELAY) }
    }
}

impl Read for Progress {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.source.read(buffer)?;
        if self.shows_at.take_if(|at| *at <= Instant::now()).is_some() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.bar.inc(len as u64);
        Ok(len)
    }
}
