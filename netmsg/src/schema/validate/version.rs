//! Checks that a protocol with a version can be managed.

use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;

use super::{Check, ensure};
use crate::net::{CONTROL_ROOM, MAX_VERSION_LEN, is_version};
use crate::schema::SchemaError;
use crate::schema::file::{SchemaFile, Sender, SetDef};

impl SchemaFile {
    pub(in crate::schema) fn validate_version(&self) -> Result<(), SchemaError> {
        let Some(version) = &self.version else { return Ok(()) };
        self.check_version(&version.name)
            .map_err(|why| SchemaError::invalid(format!("version {:?}: {why}", version.name)))
    }

    fn check_version(&self, version: &str) -> Check {
        ensure(is_version(version), || {
            format!("a version has 1 to {MAX_VERSION_LEN} bytes, and no control character")
        })?;
        for (sender, side) in [(Sender::Client, "client"), (Sender::Server, "server")] {
            let sets = Vec::from_iter(self.sets.iter().filter(|it| it.1.sender == Some(sender)));
            let [(name, set)] = sets[..] else {
                return Err(format!(
                    "a protocol with a version needs one {side} set (`with_{side}_set`), and this has {}",
                    sets.len()
                ));
            };
            self.check_managed_set(set, CONTROL_ROOM + version.len())
                .map_err(|why| format!("set `{name}`: {why}"))?;
        }
        Ok(())
    }

    fn check_managed_set(&self, set: &SetDef, control_len: usize) -> Check {
        let framing = set.framing.to_framing().map_err(|error| error.to_string())?;
        let reserved = framing.control_id().ok_or("its header needs an id")?;
        ensure(framing.max_body() >= control_len, || {
            format!("its `max_body` must be at least {control_len}, to fit the greeting")
        })?;
        set.messages.iter().try_for_each(|name| {
            let key = self.resolve(name)?.message.map(|message| (message.group, message.id));
            ensure(key != Some((0, reserved)), || {
                format!("`{name}` has id {reserved}, which is reserved for control frames")
            })
        })
    }
}
