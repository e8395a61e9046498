//! A server that serves shipped versions too. The command's tests try the translator on random schemas.

/// Declares the two sets of a version, and its `schema`.
macro_rules! sets {
    ($version:expr, $(#[$client_keys:meta])* [$($client:ident),*], [$($server:ident),*]) => {
        #[derive(MessageSet, Debug, PartialEq)]
        $(#[$client_keys])*
        pub enum ClientMsg { $($client($client)),* }

        #[derive(MessageSet, Debug, PartialEq)]
        pub enum ServerMsg { $($server($server)),* }

        pub fn schema() -> netmsg::schema::Schema {
            let schema = netmsg::schema::Schema::new(Framing::ID_LEN);
            let schema = schema.with_client_set::<ClientMsg>().with_server_set::<ServerMsg>();
            Option::<&str>::into_iter($version).fold(schema, |schema, it| schema.with_version(it))
        }
    };
}

pub mod game;
mod limits;
mod refusals;
mod serving;
mod ungreeted;
