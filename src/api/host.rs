//! Running the league. All of it is for hosts only.

use http::Method;
use serde::{Deserialize, Serialize};

use super::auth::Registration;
use super::endpoint::fill;
use super::events::Topic;
use super::rewards::Paid;
use super::{Done, Get, Operation, Points, UserId, Write};
use crate::puzzle::Difficulty;

/// The route of [`league`], [`update_league`] and [`set_switches`].
pub const LEAGUE: &str = "/api/host/league";
/// The route of [`set_scoring`].
pub const SCORING: &str = "/api/host/scoring";
/// The route of [`players`].
pub const PLAYERS: &str = "/api/host/players";
/// The route of [`update_player`].
pub const PLAYER: &str = "/api/host/players/{id}";
/// The route of [`correct`].
pub const CORRECTIONS: &str = "/api/host/players/{id}/corrections";
/// A download of every player's rank, score and balance.
pub const STANDINGS_CSV: &str = "/host/standings.csv";
/// A download of the whole ledger.
pub const LEDGER_CSV: &str = "/host/ledger.csv";
/// The files that the host's page offers.
pub const EXPORTS: [&str; 3] = [STANDINGS_CSV, LEDGER_CSV, super::rounds::hosting::REPORT_CSV];

/// Whether `address`, which may have a query, is that of one of the [`EXPORTS`].
pub fn is_export(address: &str) -> bool {
    EXPORTS.contains(&address.split('?').next().unwrap_or_default())
}

/// The address at which the host's page opens and then saves `file`, which is one of the [`EXPORTS`].
pub fn page_that_saves(file: &str) -> String {
    super::with_query("/host", &[("save", file)])
}

/// The league as its host sees it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct HostedLeague {
    /// What the host can change.
    pub settings: LeagueSettings,
    /// What else the host can change. All of them are present.
    pub switches: Switches,
    /// The dailies' difficulty, and the cap on practice.
    pub scoring: Scoring,
    /// Who may register. Until the host chooses, an invitation is needed everywhere but on the server itself.
    pub registration: Option<Registration>,
    /// Empty if anyone may register.
    pub join_code: String,
    /// The address to give to players, with the join code as `?code=`.
    pub invitation: String,
    /// The invitation as a QR code.
    pub qr_code: QrCode,
    /// The names that [`LeagueSettings::time_zone`] can take.
    pub time_zones: Vec<String>,
    /// How safe its data is.
    pub storage: Storage,
}

/// What the puzzles ask of players, and what they pay.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Scoring {
    /// The difficulty of dailies that nobody has opened yet. Without it, they get harder through the week.
    pub daily_difficulty: Option<Difficulty>,
    /// The most that practice pays a player in a day. Without it, there is no cap.
    pub practice_cap: Option<Points>,
}

/// The backups and the disk of the instance that answered.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Storage {
    /// A sentence about the newest daily backup.
    pub backup: String,
    /// When that was made, in RFC 3339.
    pub backed_up_at: Option<String>,
    /// What is wrong, or was in the last week. Empty if all is well.
    pub troubles: Vec<String>,
}

/// A QR code, without its white margin.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct QrCode {
    /// The modules along one side.
    pub size: usize,
    /// The dark modules, as an SVG path to fill.
    pub path: String,
}

/// The league's settings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct LeagueSettings {
    /// Its name.
    pub name: String,
    /// Where its days and weeks begin, such as `Europe/Oslo`.
    pub time_zone: String,
    /// Whether players may send gifts.
    pub gifts: bool,
    /// Rises with each change. A write based on an older version is refused.
    pub version: u64,
}

/// What players may do. In a change, one that is absent stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Switches {
    /// Whether only hosts can change a display name.
    pub names_locked: Option<bool>,
    /// Whether the Flow page is for hosts only.
    pub flow_hidden: Option<bool>,
}

/// The order of a list of players.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PlayerOrder {
    /// By name.
    #[default]
    Name,
    /// The highest score first.
    Score,
    /// The most unclaimed points first.
    Unclaimed,
    /// The longest away first.
    LastSeen,
}

/// Some players.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Players {
    /// Up to fifty.
    pub players: Vec<Player>,
    /// The cursor of the next page, if there is one.
    pub next: Option<String>,
}

/// A player as a host sees them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Player {
    /// Their id.
    pub id: UserId,
    /// Their name.
    pub name: String,
    /// Their display name.
    pub display_name: String,
    /// Their score.
    pub score: Points,
    /// Their balance.
    pub balance: Points,
    /// The points that they have earned and not claimed.
    pub unclaimed: Points,
    /// The league date on which they last did anything, if that is known.
    pub last_seen: Option<String>,
    /// Whether they are kept from changing their display name.
    pub name_locked: bool,
    /// False for a host who stays off the boards.
    pub ranked: bool,
    /// Whether they are a host.
    pub host: bool,
    /// Whether they are shut out.
    pub banned: bool,
    /// Rises with each change to their profile.
    pub version: u64,
}

/// A host's change to a player. What is absent stays.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct PlayerUpdate {
    /// A new name, which also replaces the display name.
    pub name: Option<String>,
    /// Whether to shut them out.
    pub banned: Option<bool>,
    /// Whether they run the league too.
    pub host: Option<bool>,
    /// Whether to keep them from changing their display name.
    pub name_locked: Option<bool>,
    /// Whether they are on the boards. Only a host can be taken off.
    pub ranked: Option<bool>,
    /// The [`Player::version`] that the change is based on. If given, a later change is never undone.
    pub version: Option<u64>,
}

/// What a correction changes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Corrected {
    /// The score and the balance, as a solved puzzle does.
    #[default]
    Both,
    /// The score alone.
    Score,
    /// The balance alone.
    Balance,
}

/// A change to a player's score, their balance or both.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ssr", derive(schemars::JsonSchema))]
pub struct Correction {
    /// Up to a million, either way; not zero.
    pub points: Points,
    /// Up to 200 characters, which the player sees in their history.
    pub reason: String,
    /// What it changes.
    #[serde(default)]
    pub changes: Corrected,
    /// The league date to whose week, month and season it belongs, `YYYY-MM-DD`. Today, if it is absent.
    pub date: Option<String>,
}

/// Reads the league.
pub fn league() -> Get<HostedLeague> {
    Get::new(LEAGUE).topics(&[Topic::League])
}

/// Changes the league's settings.
pub fn update_league(settings: &LeagueSettings) -> Write<Done> {
    Write::new(Operation::Host, Method::PUT, LEAGUE, settings)
}

/// Changes what players may do.
pub fn set_switches(switches: &Switches) -> Write<Done> {
    Write::new(Operation::Host, Method::PATCH, LEAGUE, switches)
}

/// Sets the dailies' difficulty and the cap on practice.
pub fn set_scoring(scoring: &Scoring) -> Write<Done> {
    Write::new(Operation::Host, Method::PUT, SCORING, scoring)
}

/// Reads the players in whose name or display name a word starts with `search`, from the first or from `cursor`.
pub fn players(search: &str, sort: &str, cursor: &str) -> Get<Players> {
    Get::with_query(PLAYERS, &[("search", search), ("sort", sort), ("cursor", cursor)])
        .topics(&[Topic::Players])
}

/// Renames, bans or readmits a player.
pub fn update_player(id: &UserId, update: &PlayerUpdate) -> Write<Done> {
    Write::new(Operation::Host, Method::PATCH, fill(PLAYER, id.as_str()), update)
}

/// Corrects a player's points.
pub fn correct(id: &UserId, correction: &Correction) -> Write<Paid> {
    Write::new(Operation::Correction, Method::POST, fill(CORRECTIONS, id.as_str()), correction)
}
