//! The names of all the league's keys, for a job that reads many families.

use redis::RedisResult;

use super::Store;
use super::key::{Key, PREFIX};

/// Redis looks at every key to find those of one family, so listing them all once is much less work.
pub(crate) struct KeyNames {
    sorted: Vec<String>,
}

impl KeyNames {
    /// Finds every key that exists throughout the listing.
    pub async fn list(store: &Store) -> RedisResult<Self> {
        let (mut scan, mut sorted) = (store.scan(&format!("{PREFIX}*")), Vec::new());
        while let Some(names) = scan.next().await? {
            sorted.extend(names);
        }
        sorted.sort_unstable();
        sorted.dedup();
        Ok(Self { sorted })
    }

    pub fn all(&self) -> &[String] {
        &self.sorted
    }

    /// Those of one key, or of a whole family.
    pub fn of<'a>(&'a self, key: &'a Key) -> impl Iterator<Item = &'a String> {
        let start = key.name();
        let first = self.sorted.partition_point(|name| *name < start);
        let alike = self.sorted[first..].iter().take_while(move |name| name.starts_with(&start));
        alike.filter(|name| key.owner_in(name).is_some())
    }

    /// The owners of the keys in a family.
    pub fn owners<'a>(&'a self, family: &'a Key) -> impl Iterator<Item = &'a str> {
        self.of(family).filter_map(|name| family.owner_in(name))
    }
}
