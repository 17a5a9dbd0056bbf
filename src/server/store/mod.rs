//! The league's Redis, and the means by which the layers above declare and change what is in it.

pub(crate) mod announcements;
mod attach;
pub(crate) mod backup;
mod change;
mod connection;
mod daily;
mod error;
mod fields;
mod guard;
mod health;
mod high_water;
pub(crate) mod indexes;
pub(crate) mod inspect;
mod key;
pub(crate) mod migration;
pub(crate) mod own_keys;
mod private;
mod scan;
mod schema;
mod script;
pub(crate) mod secret;
mod settings;
mod values;

pub(crate) use attach::Attached;
pub(crate) use connection::Store;
pub(crate) use daily::DailyBackups;
pub(crate) use error::{AppError, AppResult};
pub(crate) use fields::Fields;
pub(crate) use high_water::ROLLED_BACK;
pub(crate) use key::{IndexEntry, Key, Keys, RecordField, Role, Shape, keys};
pub(crate) use private::{Purpose, create_private_folder, free_space};
pub(crate) use schema::Schema;
pub(crate) use script::{Lua, Program, Script, script};
pub(crate) use settings::DataSettings;
pub(crate) use values::{Moment, Stored};
