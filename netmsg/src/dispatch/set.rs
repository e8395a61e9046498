use alloc::vec::Vec;

use crate::frame::ToFrame;
#[cfg(feature = "schema")]
use crate::wire::describe::Describe;
use crate::wire::{EncodeBody, EncodeError, Writer};

/// An enum of all the messages that one side may send. Only `#[derive(MessageSet)]` implements it.
///
/// A set has the methods of [`ToFrame`] and [`FromFrame`](crate::FromFrame), and `From` for each
/// of its messages.
///
/// ```
/// # use netmsg::prelude::*;
/// # #[derive(NetMessage, Debug, Default, PartialEq)]
/// # #[msg(id = 7, no_registry)]
/// # struct Score(u16);
/// #[derive(MessageSet)]
/// enum ServerMsg { Score(Score) }
///
/// fn frame_of(message: &impl MessageSet) -> Vec<u8> {
///     message.to_frame().unwrap()
/// }
///
/// assert_eq!(frame_of(&ServerMsg::Score(Score(5))), Score(5).to_frame()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a message set",
    note = "derive `MessageSet` for it"
)]
pub trait MessageSet: ToFrame {
    #[cfg(feature = "schema")]
    #[doc(hidden)]
    const SPEC: Option<SetSpec> = None;
}

/// The derive's description of a set, from which the schema is exported.
#[cfg(feature = "schema")]
#[derive(Debug)]
#[doc(hidden)]
pub struct SetSpec {
    pub name: &'static str,
    pub docs: &'static [&'static str],
    pub messages: &'static [Describe],
    pub keeps_unknown: bool,
    /// Groups and ids.
    pub retired: &'static [(i32, i32)],
}

/// A frame that no message of a set matched, for its `#[msg(unknown)]` variant. It encodes back
/// unchanged.
///
/// ```
/// # use netmsg::prelude::*;
/// # #[derive(NetMessage, Debug, Default, PartialEq)]
/// # #[msg(id = 7, no_registry)]
/// # struct Score(u16);
/// use netmsg::UnknownFrame;
///
/// #[derive(MessageSet)]
/// enum Relayed {
///     #[msg(unknown)]
///     Other(UnknownFrame),
/// }
///
/// let Relayed::Other(frame) = Relayed::from_frame(&Score(5).to_frame()?)?;
/// assert_eq!((frame.id(), frame.body()), (7, &[5, 0][..]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UnknownFrame {
    group: i32,
    id: i32,
    body: Vec<u8>,
}

impl UnknownFrame {
    /// Creates a frame with any group, id and body. [`ToFrame`] provides its `id()` and `group()`.
    pub fn new(group: i32, id: i32, body: impl Into<Vec<u8>>) -> Self {
        Self { group, id, body: body.into() }
    }

    /// The bytes after the header.
    pub fn body(&self) -> &[u8] {
        &self.body
    }
}

impl EncodeBody for UnknownFrame {
    fn body_len(&self) -> usize {
        self.body.len()
    }

    fn encode_body(&self, writer: &mut Writer<'_>) -> Result<(), EncodeError> {
        writer.write_block(&self.body)
    }
}

impl ToFrame for UnknownFrame {
    fn id(&self) -> i32 {
        self.id
    }

    fn group(&self) -> i32 {
        self.group
    }
}
