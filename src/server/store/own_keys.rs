//! The keys that the store needs for itself.

use super::key::{Key, Role, keys};

keys! {
    /// The format version and the host's settings.
    LEAGUE = Key::record("league");
    /// How many scripts have changed a record. It is lower in a Redis that has come back older.
    CHANGES = Key::new("changes", Role::Local);
    /// Milliseconds that are added to Redis's time. Tests set it to travel in time.
    CLOCK_OFFSET = Key::new("clock-offset", Role::Local);
    /// Never exists. An attempt to replace it shows whether Redis takes writes.
    NEVER_SET = Key::passing("never-set");
    /// Names the process that is migrating the data. It expires soon after that process has gone.
    MIGRATION_LOCK = Key::passing("migration-lock");
}
