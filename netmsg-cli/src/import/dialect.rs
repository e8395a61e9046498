//! The two XML formats that can be imported, and how each frames and groups its messages.

use netmsg::schema::model::Sender;
use netmsg::{Framing, HeaderField, HeaderInt, LenCovers};

use super::declare::Declaration;
use super::document::Source;
use super::element::{Reader, elements, quoted_tag, tag};
use super::report::Report;
use super::{base_msg, pdl};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    BaseMsg,
    Pdl,
}

const PDL_FRAMING: Framing = Framing::new(
    &[HeaderField::Len(HeaderInt::U16Le), HeaderField::Id(HeaderInt::U16Le)],
    LenCovers::Frame,
);

/// `PDL_FRAMING` in generated source. Its paths are written in full, since a packet may have any name.
const PDL_FRAMING_SOURCE: &str = "\
pub const FRAMING: netmsg::Framing = netmsg::Framing::new(
    &[
        netmsg::HeaderField::Len(netmsg::HeaderInt::U16Le),
        netmsg::HeaderField::Id(netmsg::HeaderInt::U16Le),
    ],
    netmsg::LenCovers::Frame,
);";

impl Dialect {
    pub fn framing(self) -> Framing {
        match self {
            Self::BaseMsg => Framing::ID_LEN,
            Self::Pdl => PDL_FRAMING,
        }
    }

    /// The source of a constant named `FRAMING`, unless the framing is netmsg's default.
    pub fn framing_source(self) -> Option<&'static str> {
        (self == Self::Pdl).then_some(PDL_FRAMING_SOURCE)
    }

    /// The name and sender of each message set.
    pub fn sets(self) -> &'static [(&'static str, Option<Sender>)] {
        match self {
            Self::BaseMsg => &[("Messages", None)],
            Self::Pdl => {
                &[("ClientMsg", Some(Sender::Client)), ("ServerMsg", Some(Sender::Server))]
            }
        }
    }

    pub fn sender_of(self, message: &str) -> Option<Sender> {
        let is_servers = message.starts_with("S_") || message.starts_with("s_");
        (self == Self::Pdl).then_some(if is_servers { Sender::Server } else { Sender::Client })
    }

    /// A message's name without the prefix that says who sends it, if it has one.
    pub fn without_prefix(self, message: &str) -> Option<&str> {
        let rest = message.strip_prefix(['C', 'c', 'S', 's'])?.strip_prefix('_')?;
        (self == Self::Pdl && rest.starts_with(char::is_alphabetic)).then_some(rest)
    }
}

/// Reads the declarations of all files. It leaves out those that have a fault.
pub fn read_all<'a>(
    sources: &'a [Source],
    report: &mut Report<'a>,
) -> (Dialect, Vec<Declaration<'a>>) {
    let is_alone = sources.len() == 1;
    let files: Vec<_> = sources.iter().map(|source| read(source, is_alone, report)).collect();
    // The types of a file that cannot be read would be reported as unknown in all the others.
    let files = files.into_iter().collect::<Option<Vec<_>>>().unwrap_or_default();
    let dialect = files.first().map_or(Dialect::BaseMsg, |(dialect, _)| *dialect);
    (dialect, files.into_iter().flat_map(|(_, declarations)| declarations).collect())
}

/// Returns `None` if the file as a whole cannot be read.
fn read<'a>(
    source: &'a Source,
    is_alone: bool,
    report: &mut Report<'a>,
) -> Option<(Dialect, Vec<Declaration<'a>>)> {
    let tree = source.parse().map_err(|(place, cause)| report.fault(place, cause)).ok()?;
    let root = tree.document.root_element();
    // PDL's generator does not look at the root's name.
    let is_pdl = tag(root) == "pdl" || elements(root).any(|node| tag(node) == "packet");
    let dialect = match tag(root).as_str() {
        "messages" | "message" => Ok(Dialect::BaseMsg),
        _ if is_pdl && is_alone => Ok(Dialect::Pdl),
        _ if is_pdl => Err("a PDL file numbers its packets from 1, so import it by itself".into()),
        _ => {
            Err(format!("the root is {}, not `messages` or `message`, nor `PDL`", quoted_tag(root)))
        }
    };
    let mut reader = Reader { tree: &tree, report };
    let dialect = reader.accept(root, dialect)?;
    if elements(root).next().is_none() {
        reader.report.warn(tree.place(root), "the file declares nothing");
    }
    let declarations = match dialect {
        Dialect::BaseMsg => base_msg::read(&mut reader, root),
        Dialect::Pdl => pdl::read(&mut reader, root),
    };
    Some((dialect, declarations))
}
