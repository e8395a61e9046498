//! Requests, their replies, and which messages a set holds.

use super::{Message, ToFrame};

/// A message that is answered by a reply. `#[msg(reply = Type)]` implements it.
///
/// Both messages have a `u32` field marked `#[msg(request_id)]`. A client's `call` fills in the
/// request's id, and the server copies it into the reply.
///
/// ```
/// use netmsg::{Request, prelude::*};
///
/// #[derive(NetMessage)]
/// #[msg(id = 2, reply = LoginReply)]
/// struct Login { #[msg(request_id)] request: u32, token: String }
///
/// #[derive(NetMessage)]
/// #[msg(id = 3)]
/// struct LoginReply { #[msg(request_id)] request: u32, result: Result<u64, String> }
///
/// assert_eq!(<Login as Request>::Reply::ID, 3);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a request",
    note = "give it `#[msg(reply = Type)]` and a `#[msg(request_id)]` field"
)]
pub trait Request: HasRequestId {
    /// The message that answers it.
    type Reply: Message + HasRequestId;
}

/// A message with a `#[msg(request_id)]` field.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a reply, because it has no request id",
    note = "give it a field `#[msg(request_id)] request: u32`"
)]
pub trait HasRequestId {
    fn request_id(&self) -> u32;

    fn set_request_id(&mut self, id: u32);
}

/// The type of a `request_id` field, as a bound, so that a wrong type causes one error.
#[doc(hidden)]
#[diagnostic::on_unimplemented(message = "a `request_id` is a `u32`, not `{Self}`")]
pub trait RequestIdField {
    fn to_id(&self) -> u32;

    fn from_id(id: u32) -> Self;
}

#[diagnostic::do_not_recommend]
impl RequestIdField for u32 {
    #[inline]
    fn to_id(&self) -> u32 {
        *self
    }

    #[inline]
    fn from_id(id: u32) -> Self {
        id
    }
}

/// Says that `M` may be sent where `Self` is expected: it is `Self`, or a message of the set `Self`.
#[doc(hidden)]
#[diagnostic::on_unimplemented(message = "`{M}` is not a message of `{Self}`")]
pub trait Holds<M: ?Sized> {}

impl<M: ToFrame> Holds<M> for M {}
