//! The registrations that the linker gathers.

use alloc::boxed::Box;
use core::any::type_name;

use super::AnyMessage;
use super::derived::SendMember;
use crate::frame::{Frame, Message};
#[cfg(feature = "schema")]
use crate::wire::describe::Describe;
use crate::wire::error::Key;
use crate::wire::{DecodeBody, DecodeError};

/// One message's entry in a registry.
#[derive(Clone, Copy, Debug)]
pub struct Registration {
    pub(super) key: Key,
    pub(super) type_name: fn() -> &'static str,
    /// The names of the registries that it joins. Empty for the global one.
    pub(super) registries: &'static [&'static str],
    pub(super) code: Code,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Code {
    pub(super) decode: fn(&Frame<'_>) -> Result<Box<dyn AnyMessage>, DecodeError>,
    #[cfg(feature = "schema")]
    pub(super) describe: Describe,
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot join a `Registry`, whose messages are `Send + Sync`",
    note = "add `#[msg(no_registry)]`"
)]
pub trait Registrable {
    const REGISTRATION: Registration;
}

#[diagnostic::do_not_recommend]
impl<M: Message + AnyMessage + for<'de> DecodeBody<'de>> Registrable for M {
    const REGISTRATION: Registration = Registration {
        key: M::KEY,
        type_name: type_name::<M>,
        registries: &[],
        code: Code {
            decode: decode_boxed::<M>,
            #[cfg(feature = "schema")]
            describe: M::describe_member,
        },
    };
}

impl Registration {
    pub const fn in_registries(self, registries: &'static [&'static str]) -> Self {
        Self { registries, ..self }
    }
}

fn decode_boxed<M>(frame: &Frame<'_>) -> Result<Box<dyn AnyMessage>, DecodeError>
where
    M: Message + AnyMessage + for<'de> DecodeBody<'de>,
{
    frame.read_then(|message: M| -> Box<dyn AnyMessage> { Box::new(message) })
}

/// Keeps the first items on the targets that linkme supports, and the second elsewhere.
macro_rules! by_linker_support {
    ({ $($with:item)* } else { $($without:item)* }) => {
        by_linker_support! {
            any(
                target_os = "none", target_os = "linux", target_os = "macos", target_os = "ios",
                target_os = "tvos", target_os = "windows", target_os = "uefi", target_os = "android",
                target_os = "fuchsia", target_os = "illumos", target_os = "freebsd",
                target_os = "openbsd", target_os = "netbsd", target_os = "dragonfly",
                target_os = "watchos", target_os = "visionos", target_os = "psp",
            ),
            { $($with)* } { $($without)* }
        }
    };
    ($supported:meta, { $($with:item)* } { $($without:item)* }) => {
        $(#[cfg($supported)] $with)*
        $(#[cfg(not($supported))] $without)*
    };
}

by_linker_support!({
    #[linkme::distributed_slice]
    pub static NETMSG_REGISTRATIONS: [Registration];

    pub(super) fn registrations() -> Option<&'static [Registration]> {
        Some(&NETMSG_REGISTRATIONS)
    }

    #[doc(hidden)]
    #[macro_export]
    macro_rules! __netmsg_register {
        ($registration:expr) => {
            #[$crate::__private::linkme::distributed_slice($crate::__private::NETMSG_REGISTRATIONS)]
            #[linkme(crate = $crate::__private::linkme)]
            static __NETMSG_REGISTRATION: $crate::__private::Registration = $registration;
        };
    }

    pub use __netmsg_register as register;
} else {
    pub(super) fn registrations() -> Option<&'static [Registration]> {
        None
    }

    #[doc(hidden)]
    #[macro_export]
    macro_rules! __netmsg_register {
        ($registration:expr) => {};
    }

    pub use __netmsg_register as register;
});
