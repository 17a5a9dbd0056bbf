//! Ids. Their alphabet is safe in a path and in a Redis key.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The text is not an id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("an id is 1 to 64 letters, digits and hyphens")]
pub struct InvalidId;

fn check(text: String) -> Result<String, InvalidId> {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-';
    if (1..=64).contains(&text.len()) && text.bytes().all(allowed) { Ok(text) } else { Err(InvalidId) }
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
        #[cfg_attr(feature = "ssr", schemars(extend("pattern" = "^[A-Za-z0-9-]{1,64}$")))]
        #[serde(try_from = "String")]
        pub struct $name(String);

        impl $name {
            /// A new id that nobody can guess.
            pub fn random() -> Self {
                Self(uuid::Uuid::new_v4().simple().to_string())
            }

            /// The id as text.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl TryFrom<String> for $name {
            type Error = InvalidId;

            fn try_from(text: String) -> Result<Self, InvalidId> {
                check(text).map(Self)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str(&self.0)
            }
        }
    )*};
}

ids! {
    /// A player's id.
    UserId,
    /// A puzzle's id.
    PuzzleId,
    /// A reward's id.
    RewardId,
    /// The id of a prize in the shop.
    PrizeId,
    /// A purchase's id.
    PurchaseId,
    /// A receipt's id.
    ReceiptId,
    /// The id of a friend request and of the friendship that it becomes.
    FriendshipId,
    /// A round's id.
    RoundId,
}
