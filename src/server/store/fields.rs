//! A Redis hash, from which a record's type reads its fields.

use std::collections::HashMap;
use std::str::FromStr;

use anyhow::{Context, anyhow};
use redis::{FromRedisValue, ParsingError, Value};

/// The fields of a hash. A value that cannot be read is an error, never a default.
#[derive(Debug, Default)]
pub(crate) struct Fields(pub HashMap<String, String>);

impl Fields {
    /// Puts the values that `HMGET` has given together with the `names` that it was asked for.
    pub fn named(names: &[&str], values: Vec<Option<String>>) -> Self {
        Self(names.iter().zip(values).filter_map(|(&name, value)| Some((name.to_owned(), value?))).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn required<T: FromStr>(&self, name: &str) -> anyhow::Result<T> {
        self.optional(name)?.with_context(|| format!("the stored field `{name}` is missing"))
    }

    pub fn optional<T: FromStr>(&self, name: &str) -> anyhow::Result<Option<T>> {
        let parsed = self.0.get(name).map(|text| text.parse()).transpose();
        parsed.map_err(|_| anyhow!("the stored field `{name}` is not valid"))
    }

    /// A field that is stored only while it is true.
    pub fn flag(&self, name: &str) -> anyhow::Result<bool> {
        Ok(self.optional(name)?.unwrap_or(false))
    }

    /// A field that `HINCRBY` creates when it first counts.
    pub fn counter(&self, name: &str) -> anyhow::Result<u64> {
        Ok(self.optional(name)?.unwrap_or(0))
    }
}

impl FromRedisValue for Fields {
    fn from_redis_value(value: Value) -> Result<Self, ParsingError> {
        HashMap::from_redis_value(value).map(Self)
    }
}
