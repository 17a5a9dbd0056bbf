//! Reading the app's own types from Redis's replies.

use jiff::Timestamp;
use redis::{FromRedisValue, ParsingError, Value};
use serde::de::DeserializeOwned;

use crate::api::{Points, PuzzleId, RewardId, RoundId, UserId};

/// A value that is stored as JSON.
pub(crate) struct Stored<T>(pub T);

impl<T: DeserializeOwned> FromRedisValue for Stored<T> {
    fn from_redis_value(value: Value) -> Result<Self, ParsingError> {
        let parsed = serde_json::from_slice(&Vec::<u8>::from_redis_value(value)?);
        Ok(Self(parsed.map_err(|error| format!("a stored record is not valid: {error}"))?))
    }
}

/// A time in milliseconds, as the Lua function `now` gives it.
pub(crate) struct Moment(pub Timestamp);

impl FromRedisValue for Moment {
    fn from_redis_value(value: Value) -> Result<Self, ParsingError> {
        let time = Timestamp::from_millisecond(i64::from_redis_value(value)?);
        Ok(Self(time.map_err(|error| error.to_string())?))
    }
}

impl FromRedisValue for Points {
    fn from_redis_value(value: Value) -> Result<Self, ParsingError> {
        i64::from_redis_value(value).map(Self)
    }
}

macro_rules! read_ids {
    ($($id:ty),*) => {$(
        impl FromRedisValue for $id {
            fn from_redis_value(value: Value) -> Result<Self, ParsingError> {
                Ok(Self::try_from(String::from_redis_value(value)?).map_err(|error| error.to_string())?)
            }
        }
    )*};
}

read_ids!(PuzzleId, RewardId, RoundId, UserId);
