//! `netmsg gen`: code for the client, from a schema.

pub mod csharp;
