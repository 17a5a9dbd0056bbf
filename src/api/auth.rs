//! Writes that carry or return a secret. They pass by both the tracker and the dedup layer.
//!
//! [`REGISTER`], [`LOGIN`], [`RESET_PASSWORD`] and [`LOGOUT`] also take form posts, with the same
//! fields and `next`. Those answer 303: onward, or back with the error's code in `?error=`.

use serde::{Deserialize, Serialize};

use super::me::Me;
use super::{ErrorCode, Get, UserId};
pub use crate::protocol::SessionInfo;

/// `POST` [`Credentials`] → [`SignedIn`].
pub const REGISTER: &str = "/api/auth/register";
/// `POST` [`Credentials`] → [`SignedIn`].
pub const LOGIN: &str = "/api/auth/login";
/// `POST` → [`Refreshed`].
pub const REFRESH: &str = "/api/auth/refresh";
/// `POST` → 204.
pub const LOGOUT: &str = "/api/auth/logout";
/// `GET` → [`SessionInfo`].
pub const SESSION: &str = "/api/auth/session";
/// `POST` [`PasswordChange`] → 204. Ends the player's other sign-ins.
pub const CHANGE_PASSWORD: &str = "/api/auth/password";
/// `POST` [`PasswordReset`] → [`SignedIn`]. It is also the route of [`reset_link_state`].
pub const RESET_PASSWORD: &str = "/api/auth/reset-password";
/// `POST` [`AccountDeletion`] → 204.
pub const DELETE_ACCOUNT: &str = "/api/auth/delete-account";
/// `POST` [`HostToken`] → 204. Makes the caller a host.
pub const BECOME_HOST: &str = "/api/auth/become-host";
/// `POST` [`ResetLinkRequest`] → [`ResetLink`], for hosts.
pub const RESET_LINK: &str = "/api/auth/reset-link";
/// `POST` [`JoinCode`] → 204, for hosts.
pub const JOIN_CODE: &str = "/api/auth/join-code";

/// The cookie that a logout sets to the session's id. Scripts may read it, so that every tab can follow.
pub const LOGGED_OUT_COOKIE: &str = "solveonce_logged_out";

/// `GET` → [`Ending`]. It goes by the refresh cookie, and needs no access token.
pub const ENDING: &str = "/api/auth/ending";

/// Why a browser's sign-in is over.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Ending {
    /// Whether the host has suspended its account.
    pub banned: bool,
}

/// Whose a reset link is, or why it does not work.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct ResetLinkState {
    /// The name of the account whose password it sets, if it works.
    pub name: Option<String>,
    /// That player's display name.
    pub display_name: Option<String>,
    /// Why it does not work, if it does not.
    pub refusal: Option<ErrorCode>,
}

/// Reads how the reset link with `token` stands. It needs no sign-in.
pub fn reset_link_state(token: &str) -> Get<ResetLinkState> {
    Get::with_query(RESET_PASSWORD, &[("token", token)])
}

/// What a player types to get in.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Credentials {
    /// Compared without case or outer spaces.
    pub name: String,
    /// 8 to 256 characters.
    pub password: String,
    /// "Keep me signed in". A form sends `true`.
    #[serde(default)]
    pub remember: bool,
    /// Needed to register where the league has one.
    #[serde(default)]
    pub join_code: String,
}

/// A new sign-in. The same response sets its cookies.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct SignedIn {
    /// The access token, for `Authorization: Bearer`.
    pub token: String,
    /// The player.
    pub user: Me,
}

/// A renewed sign-in.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Refreshed {
    /// The new access token.
    pub token: String,
}

/// A change of password.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct PasswordChange {
    /// The present password.
    pub current: String,
    /// The new one.
    pub password: String,
}

/// The use of a reset link, `/reset?token=…`.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct PasswordReset {
    /// From the link.
    pub token: String,
    /// The new password.
    pub password: String,
}

/// A player's confirmation that their account should go.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct AccountDeletion {
    /// Their password.
    pub password: String,
}

/// The use of the one-time link, `/host?token=…`.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct HostToken {
    /// From the link.
    pub token: String,
}

/// A host's request for a reset link.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct ResetLinkRequest {
    /// Whose password it resets.
    pub player: UserId,
}

/// A link that sets a player's password, once, within a day.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct ResetLink {
    /// The whole address.
    pub url: String,
}

/// Who may register.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::EnumString, strum::IntoStaticStr,
)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Registration {
    /// Anyone who can reach the league.
    Anyone,
    /// Those who have the join code, which the invitation includes.
    Invitation,
    /// Nobody.
    Nobody,
}

/// The host's choice of who may register, and with what code.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct JoinCode {
    /// Up to 40 characters. If it is empty and an invitation is needed, the league makes one up.
    pub code: String,
    /// If this is absent, a code means by invitation and no code means anyone.
    pub registration: Option<Registration>,
}
