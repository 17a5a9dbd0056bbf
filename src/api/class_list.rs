//! Making the accounts of a whole class at once. All of it is for hosts only.

use serde::{Deserialize, Serialize};

use super::ErrorCode;
use super::host::QrCode;

/// `POST` [`PastedList`] → [`Preview`]. It changes nothing.
pub const PREVIEW: &str = "/api/auth/class-list/preview";
/// `POST` [`ClassList`] → [`Cards`]. Sending it again makes no second account, and gives the same cards.
pub const CLASS_LIST: &str = "/api/auth/class-list";

/// The most names in one list.
pub const MAX_NAMES: usize = 500;

/// A list as it was copied from a spreadsheet or a document.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct PastedList {
    /// The text.
    pub text: String,
}

/// The names that were found in a pasted list.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Preview {
    /// In the list's order.
    pub names: Vec<PreviewedName>,
}

/// One name, and what would become of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct PreviewedName {
    /// The name.
    pub name: String,
    /// Whether an earlier list has made its account, whose card would be printed again.
    pub has_card: bool,
    /// Why it would get no card, if it would get none.
    pub refusal: Option<ErrorCode>,
}

/// The players to make.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct ClassList {
    /// Up to 500.
    pub names: Vec<String>,
}

/// What to print.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Cards {
    /// One for each account, in the list's order.
    pub players: Vec<Card>,
    /// The names that got none.
    pub refused: Vec<RefusedName>,
    /// The address of the sign-in page.
    pub sign_in: String,
    /// That address as a QR code.
    pub qr_code: QrCode,
}

/// What one player needs to sign in.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Card {
    /// Their name.
    pub name: String,
    /// Four words. It holds until the player sets a password of their own.
    pub password: String,
}

/// A name that got no card.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct RefusedName {
    /// The name.
    pub name: String,
    /// `invalid_name` or `name_taken`.
    pub code: ErrorCode,
}
