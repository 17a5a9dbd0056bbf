//! Everything that the app stores, gathered from the modules that declare it.

use super::key::{Key, Keys, Role};
use super::script::Lua;
use super::{AppResult, Store, own_keys};

pub(crate) struct Schema {
    keys: Vec<&'static Key>,
    /// What features run as a part of deleting the account `args.user`.
    pub deletion_steps: Vec<&'static Lua>,
}

impl Schema {
    /// The lists must come in the order in which a backup reads them.
    pub fn new(lists: impl IntoIterator<Item = &'static Keys>, deletion_steps: Vec<&'static Lua>) -> Self {
        let lists = lists.into_iter().chain([&own_keys::KEYS]);
        Self { keys: lists.flat_map(|list| list.0).copied().collect(), deletion_steps }
    }

    pub fn keys(&self) -> impl Iterator<Item = &'static Key> {
        self.keys.iter().copied()
    }

    /// The declaration of the key called `name`.
    pub fn find(&self, name: &str) -> Option<&'static Key> {
        self.keys().find(|key| key.owner_in(name).is_some())
    }

    /// Deletes all that the league has in Redis, apart from its own record and the local keys.
    pub async fn clear(&self, store: &Store) -> AppResult<()> {
        let stays = |name: &str| {
            own_keys::LEAGUE.owner_in(name).is_some()
                || self.find(name).is_some_and(|key| matches!(key.role, Role::Local))
        };
        Ok(store.delete_keys(|name| !stays(name)).await?)
    }
}
