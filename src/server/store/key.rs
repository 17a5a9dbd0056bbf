//! Declaring a Redis key. Scripts, backups, `check` and the deletion of accounts all go by the declaration.

use std::fmt::Display;

/// What every key of the league starts with.
pub(crate) const PREFIX: &str = "solveonce:";

/// Declares keys as statics, and `KEYS` as the list of them. A script that imports `KEYS` knows each key by
/// the same name as Rust does.
///
/// Backups read records in the order of their declaration, so declare each before those that it refers to.
macro_rules! keys {
    ($($(#[$doc:meta])* $name:ident = $key:expr;)*) => {
        $($(#[$doc])* pub(crate) static $name: $crate::server::store::Key = $key.named(stringify!($name));)*

        pub(crate) static KEYS: $crate::server::store::Keys = $crate::server::store::Keys(&[$(&$name),*]);
    };
}
pub(crate) use keys;

/// The keys that one module declares.
pub(crate) struct Keys(pub &'static [&'static Key]);

/// One key, such as `league`, or a family of keys, such as `user:{player}`.
pub(crate) struct Key {
    pattern: &'static str,
    pub lua_name: &'static str,
    pub role: Role,
    /// Whether a player's key of this family is deleted with their account.
    pub goes_with_account: bool,
}

pub(crate) enum Role {
    /// Follows from nothing else, so a backup holds it.
    Record(Shape),
    /// Follows from a record. A restore rebuilds it with `derive`, and `check` compares it with that.
    Index { shape: Shape, record: &'static Key, derive: Derive },
    /// Follows from the ledger, whose own module rebuilds and checks it.
    LedgerIndex,
    /// Not worth a backup, such as a session. It expires, and a restore removes it.
    Passing,
    /// Describes the installation and not the league. No backup holds it, and a restore leaves it.
    Local,
}

/// A Redis type.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    Hash,
    SortedSet,
    Stream,
}

/// Gives the entries that an index has because of one field of a record.
pub(crate) type Derive = fn(RecordField<'_>) -> anyhow::Result<Vec<IndexEntry>>;

/// One field of a record's hash, or of an entry in its stream.
#[derive(Clone, Copy)]
pub(crate) struct RecordField<'a> {
    /// What tells the key from the others of its family, such as a player's id. In a stream, the entry's id.
    pub owner: &'a str,
    pub name: &'a str,
    pub value: &'a str,
}

impl RecordField<'_> {
    /// Whether the value, which is JSON, may have a member of this name. An index that concerns few records asks
    /// this first, since it takes far less time than parsing each of a million.
    pub fn mentions(&self, member: &str) -> bool {
        self.value.contains(member)
    }
}

/// A field and its value in a hash, or a member and its score in a sorted set.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct IndexEntry {
    pub key: String,
    pub member: String,
    pub value: String,
}

impl IndexEntry {
    pub fn new(key: String, member: impl Display, value: impl Display) -> Self {
        Self { key, member: member.to_string(), value: value.to_string() }
    }
}

impl Key {
    pub const fn new(pattern: &'static str, role: Role) -> Self {
        Self { pattern, lua_name: "", role, goes_with_account: false }
    }

    /// A hash that a backup holds.
    pub const fn record(pattern: &'static str) -> Self {
        Self::new(pattern, Role::Record(Shape::Hash))
    }

    pub const fn index(pattern: &'static str, shape: Shape, record: &'static Self, derive: Derive) -> Self {
        Self::new(pattern, Role::Index { shape, record, derive })
    }

    pub const fn passing(pattern: &'static str) -> Self {
        Self::new(pattern, Role::Passing)
    }

    /// For a family whose pattern ends in `{player}`.
    pub const fn deleted_with_account(self) -> Self {
        Self { goes_with_account: true, ..self }
    }

    pub const fn named(self, lua_name: &'static str) -> Self {
        Self { lua_name, ..self }
    }

    /// The name of a single key, or what the names in a family start with.
    pub fn name(&self) -> String {
        format!("{PREFIX}{}", self.stem())
    }

    /// The name of one key in a family. Several parts are joined with colons.
    pub fn of(&self, owner: impl Display) -> String {
        format!("{PREFIX}{}:{owner}", self.stem())
    }

    pub fn is_family(&self) -> bool {
        self.pattern.contains('{')
    }

    /// If the key called `name` is this one, its owner. That is empty for a single key.
    pub fn owner_in<'a>(&self, name: &'a str) -> Option<&'a str> {
        let rest = name.strip_prefix(PREFIX)?.strip_prefix(self.stem())?;
        if self.is_family() { rest.strip_prefix(':') } else { rest.is_empty().then_some("") }
    }

    fn stem(&self) -> &'static str {
        self.pattern.split_once(':').map_or(self.pattern, |(stem, _)| stem)
    }
}
