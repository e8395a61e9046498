// Written by `netmsg import`, and yours to edit from here on.
// With netmsg's feature `schema`, this gives the schema that was imported:
//
//     Schema::new(Framing::ID_LEN)
//         .with_set::<Messages>()

use netmsg::MessageSet;

#[derive(Clone, Debug, PartialEq, MessageSet)]
pub enum Messages {}
