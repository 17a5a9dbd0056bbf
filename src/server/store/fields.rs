//! A Redis hash, read field by field.

use std::collections::HashMap;
use std::str::FromStr;

use redis::{FromRedisValue, ParsingError, Value};

/// The fields of a hash. An absent field reads as its type's default, so none needs initialising.
#[derive(Debug, Default)]
pub(crate) struct Fields(pub HashMap<String, String>);

impl Fields {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn optional<T: FromStr>(&self, name: &str) -> Option<T> {
        self.0.get(name)?.parse().ok()
    }

    pub fn get<T: FromStr + Default>(&self, name: &str) -> T {
        self.optional(name).unwrap_or_default()
    }
}

impl FromRedisValue for Fields {
    fn from_redis_value(value: Value) -> Result<Self, ParsingError> {
        HashMap::from_redis_value(value).map(Self)
    }
}
