//! The kinds of write that the tracker follows.

use strum::{EnumString, IntoStaticStr};

/// What a tracked write does. Its name is stored in players' browsers, so it must not change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Operation {
    /// Submits an answer to a puzzle.
    Submit,
    /// Asks for a hint.
    Hint,
    /// Puts a puzzle aside.
    Skip,
    /// Claims one reward.
    Claim,
    /// Claims several rewards, and perhaps the daily bonus.
    ClaimAll,
    /// Claims the daily bonus.
    #[strum(serialize = "bonus")]
    DailyBonus,
    /// Gives points to another player.
    Gift,
    /// Buys a prize.
    Purchase,
    /// Changes a prize, or settles a purchase, as a host.
    Shop,
    /// Ends a season and begins another, as a host.
    Season,
    /// Changes the player's profile.
    Profile,
    /// Sends a friend request.
    Befriend,
    /// Answers or withdraws a friend request, or ends a friendship.
    Friendship,
    /// Changes the league or one of its players, as a host.
    Host,
    /// Corrects a player's points, as a host.
    Correction,
    /// Sets or changes a round, as a host.
    Round,
}

impl Operation {
    /// The operation called `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        name.parse().ok()
    }

    /// Its name, with which its keys start.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// What a player would call it.
    pub fn label(self) -> &'static str {
        self.words().0
    }

    /// What to say once it has taken effect, if nothing more particular is known.
    pub fn outcome(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Submit => ("Puzzle answer", "Your answer has arrived"),
            Self::Hint => ("Hint", "Your hint is on the puzzle's page"),
            Self::Skip => ("Skipping a puzzle", "Skipped the puzzle"),
            Self::Claim => ("Reward claim", "Claimed the reward"),
            Self::ClaimAll => ("Claiming all rewards", "Claimed your rewards"),
            Self::DailyBonus => ("Daily bonus", "Claimed the daily bonus"),
            Self::Gift => ("Gift", "Your gift has arrived"),
            Self::Purchase => ("Purchase", "Bought the prize"),
            Self::Shop => ("Shop change", "Changed the shop"),
            Self::Season => ("New season", "Began a new season"),
            Self::Profile => ("Profile change", "Changed your display name"),
            Self::Befriend => ("Friend request", "Sent the friend request"),
            Self::Friendship => ("Friends change", "Changed your list of friends"),
            Self::Host => ("League change", "Changed the league's settings"),
            Self::Correction => ("Correction of points", "Corrected the player's points"),
            Self::Round => ("Round change", "Set the round"),
        }
    }

    /// Whether the player may have changed their mind by a later visit, if it was never sent.
    pub fn asks_before_resuming(self) -> bool {
        matches!(self, Self::Gift | Self::Purchase | Self::Season | Self::Correction | Self::Round)
    }
}
