//! The kinds of write that the tracker follows.

macro_rules! operations {
    ($($variant:ident $name:literal $label:literal,)*) => {
        /// What a tracked write does.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Operation {
            $(#[doc = $label] $variant,)*
        }

        impl Operation {
            /// The operation called `name`.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// Its name, with which its keys start.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// What a player would call it.
            pub fn label(self) -> &'static str {
                match self {
                    $(Self::$variant => $label,)*
                }
            }
        }
    };
}

operations! {
    Submit "submit" "Puzzle answer",
    Hint "hint" "Hint",
    Skip "skip" "Skipping a puzzle",
    Claim "claim" "Reward claim",
    DailyBonus "bonus" "Daily bonus",
    Gift "gift" "Gift",
    Profile "profile" "Profile change",
    Befriend "befriend" "Friend request",
    Friendship "friendship" "Friends change",
    Host "host" "League change",
    Correction "correction" "Correction of points",
    Experiment "experiment" "Experiment",
}

impl Operation {
    /// Whether it carries points or a solved puzzle, and so must outlive its tab.
    pub fn is_critical(self) -> bool {
        matches!(self, Self::Submit | Self::Claim | Self::DailyBonus | Self::Gift | Self::Correction)
    }

    /// Whether the player may have changed their mind by a later visit, if it was never sent.
    pub fn asks_before_resuming(self) -> bool {
        matches!(self, Self::Gift | Self::Correction)
    }
}
