//! Types that start with a tag, all seen as enums.

use super::part::{Member, Part};
use super::scalar::Integer;
use crate::model::{Enum, Int, Protocol, Type, Unknown};

#[derive(Clone, Copy)]
pub(super) enum Choice<'p> {
    Enum(&'p Enum),
    Bool,
    Option(&'p Type),
    Result { ok: &'p Type, err: &'p Type },
    IpAddr,
}

/// One variant of a choice.
pub(super) struct Case<'p> {
    pub(super) name: &'p str,
    pub(super) tag: i128,
    pub(super) fields: Vec<Member<'p>>,
}

impl<'p> Case<'p> {
    /// Whether any bytes follow its tag.
    pub(super) fn has_bytes(&self, protocol: &'p Protocol) -> bool {
        self.fields.iter().any(|field| !field.part.is_empty(protocol))
    }
}

impl<'p> Choice<'p> {
    pub(super) fn as_enum(self) -> Option<&'p Enum> {
        if let Self::Enum(def) = self { Some(def) } else { None }
    }

    pub(super) fn tag(self) -> Int {
        self.as_enum().map_or(Int::U8, |def| def.tag)
    }

    pub(super) fn unknown(self) -> Option<&'p Unknown> {
        self.as_enum()?.unknown.as_ref()
    }

    pub(super) fn cases(self) -> Vec<Case<'p>> {
        let case = |name, tag, part: Option<Part<'p>>| Case {
            name,
            tag,
            fields: part.into_iter().map(Member::unnamed).collect(),
        };
        match self {
            Self::Enum(def) => (def.variants.iter())
                .map(|it| Case {
                    name: &it.name,
                    tag: it.tag,
                    fields: Member::of_fields(&it.fields),
                })
                .collect(),
            Self::Bool => vec![case("false", 0, None), case("true", 1, None)],
            Self::Option(inner) => {
                vec![case("None", 0, None), case("Some", 1, Some(Part::Type(inner)))]
            }
            Self::Result { ok, err } => {
                vec![case("Err", 0, Some(Part::Type(err))), case("Ok", 1, Some(Part::Type(ok)))]
            }
            Self::IpAddr => {
                vec![case("V4", 4, Some(Part::Octets(4))), case("V6", 6, Some(Part::Octets(16)))]
            }
        }
    }

    /// Whether an integer field can read every value that this choice writes, and the reverse.
    pub(super) fn versus_integer(self, integer: Integer, protocol: &'p Protocol) -> (bool, bool) {
        let cases = self.cases();
        let keeps_bytes = self.unknown().is_some_and(|unknown| unknown.keeps_bytes);
        if keeps_bytes || cases.iter().any(|case| case.has_bytes(protocol)) {
            return (false, false);
        }
        if self.unknown().is_some() {
            let any_tag = Integer::any(self.tag());
            return (any_tag.is_readable_as(integer), integer.is_readable_as(any_tag));
        }
        let fits = |case: &Case<'_>| Integer::exactly(self.tag(), case.tag).is_readable_as(integer);
        (cases.iter().all(fits), false)
    }
}
