//! Every `data-testid`. Programs outside this crate rely on them, so a value never changes.

macro_rules! testids {
    ($($name:ident $value:literal,)*) => {$(
        #[doc = concat!("`", $value, "`")]
        pub const $name: &str = $value;
    )*};
}

/// The id of a grid's cell, counted row by row from 0. The cell takes a typed digit.
pub fn cell(index: usize) -> String {
    format!("cell-{index}")
}

/// The id of a digit on the on-screen pad.
pub fn pad(digit: u8) -> String {
    format!("pad-{digit}")
}

/// The id of a link on `/play`: `play-binary-easy` for a new puzzle, `play-daily-binary` for today's.
pub fn play(group: &str, choice: &str) -> String {
    format!("play-{group}-{choice}")
}

/// The id of the button that adds a puzzle to a round's plan, such as `round-add-binary-easy`.
pub fn round_add(kind: &str, difficulty: &str) -> String {
    format!("round-add-{kind}-{difficulty}")
}

/// The id of an experiment's button on `/flow`.
pub fn experiment(name: &str) -> String {
    format!("experiment-{name}")
}

// Signing in, and the frame around every page.
testids! {
    AUTH_NAME "auth-name",
    AUTH_PASSWORD "auth-password",
    AUTH_SIGN_IN "auth-sign-in",
    AUTH_REGISTER "auth-register",
    AUTH_JOIN_CODE "auth-join-code",
    AUTH_REMEMBER "auth-remember",
    AUTH_NOTICE "auth-notice",
    AUTH_STATUS "auth-status",
    RESET_PASSWORD "reset-password",
    RESET_SUBMIT "reset-submit",
    LOGOUT "logout",
    BALANCE "balance",
    MARK_REWARDS "mark-rewards",
    MARK_FRIENDS "mark-friends",
}

// Playing.
testids! {
    PUZZLE_SUBMIT "puzzle-submit",
    REWARD_CLAIM "reward-claim",
    DAILY_START "daily-start",
    DAILY_RESULT "daily-result",
    DAILY_TIME "daily-time",
    ARCHIVE_DAY "archive-day",
    PLAY_STANDING "play-standing",
    PLAY_PRACTICE "play-practice",
    PLAY_CONTINUE "play-continue",
    PUZZLE_SKIPPED "puzzle-skipped",
    PUZZLE_GRID "puzzle-grid",
    PUZZLE_MESSAGE "puzzle-message",
    PUZZLE_POINTS "puzzle-points",
    PUZZLE_TIMER "puzzle-timer",
    PUZZLE_NOTES "puzzle-notes",
    PUZZLE_ERASE "puzzle-erase",
    PUZZLE_FILL "puzzle-fill",
    PUZZLE_CROSS "puzzle-cross",
    PUZZLE_CANDIDATES "puzzle-candidates",
    PUZZLE_MOVE "puzzle-move",
    PUZZLE_ZOOM "puzzle-zoom",
    PUZZLE_RULES "puzzle-rules",
    PUZZLE_PICTURE "puzzle-picture",
    PUZZLE_UNDO "puzzle-undo",
    PUZZLE_REDO "puzzle-redo",
    PUZZLE_RESTART "puzzle-restart",
    PUZZLE_HINT "puzzle-hint",
    PUZZLE_SKIP "puzzle-skip",
    PUZZLE_SKIP_CONFIRM "puzzle-skip-confirm",
    PUZZLE_NEXT "puzzle-next",
    REWARD_CLAIMED "reward-claimed",
    REWARD_FLOW "reward-flow",
}

// Requests and the session.
testids! {
    REQUEST_STATUS "request-status",
    SESSION_WARNING "session-warning",
    SESSION_COUNTDOWN "session-countdown",
    SESSION_STAY "session-stay",
    SESSION_EXPIRED "session-expired",
    SESSION_OFFLINE "session-offline",
    SESSION_HIDE "session-hide",
    SESSION_LEAVE "session-leave",
    SESSION_SIGN_IN "session-sign-in",
    SESSION_LOGGED_OUT "session-logged-out",
    LOGOUT_WARNING "logout-warning",
    LOGOUT_CANCEL "logout-cancel",
    LOGOUT_CONFIRM "logout-confirm",
    TRAY "tray",
    TRAY_TOGGLE "tray-toggle",
    TRAY_ROW "tray-row",
    TRAY_SEND "tray-send",
    TRAY_CANCEL "tray-cancel",
    TRAY_GIVE_UP "tray-give-up",
    TRAY_DISMISS "tray-dismiss",
    READ_ERROR "read-error",
    READ_RETRY "read-retry",
    PAGE_NOT_LOADED "page-not-loaded",
    EXPORT_PROGRESS "export-progress",
}

// The league's pages.
testids! {
    BONUS_CLAIM "bonus-claim",
    REWARD_CLAIM_ALL "reward-claim-all",
    REWARD_ROW "reward-row",
    STREAK "streak",
    HISTORY_KIND "history-kind",
    HISTORY_FROM "history-from",
    HISTORY_TO "history-to",
    HISTORY_FILTER "history-filter",
    HISTORY_ROW "history-row",
    HISTORY_EXPORT "history-export",
    PAGE_FIRST "page-first",
    PAGE_NEXT "page-next",
    LEADERBOARD_ROW "leaderboard-row",
    FRIEND_NAME "friend-name",
    FRIEND_ADD "friend-add",
    FRIEND_ROW "friend-row",
    FRIEND_ACCEPT "friend-accept",
    FRIEND_DECLINE "friend-decline",
    FRIEND_CANCEL "friend-cancel",
    FRIEND_GIFT "friend-gift",
    FRIEND_REMOVE "friend-remove",
    FRIEND_REMOVE_CONFIRM "friend-remove-confirm",
    GIFT_TO "gift-to",
    GIFT_AMOUNT "gift-amount",
    GIFT_REVIEW "gift-review",
    GIFT_CONFIRM "gift-confirm",
    GIFT_NOTICE "gift-notice",
    DIALOG_CLOSE "dialog-close",
    PROFILE_NAME "profile-name",
    PROFILE_TIMES "profile-times",
    PROFILE_SAVE "profile-save",
    PROFILE_TECHNIQUES "profile-techniques",
    PROFILE_CHART "profile-chart",
    PASSWORD_CURRENT "password-current",
    PASSWORD_NEW "password-new",
    PASSWORD_SAVE "password-save",
    DELETE_ACCOUNT "delete-account",
    DELETE_PASSWORD "delete-password",
    DELETE_CONFIRM "delete-confirm",
}

// The Flow page.
testids! {
    FLOW_ACTION "flow-action",
    FLOW_TITLE "flow-title",
    FLOW_KEY "flow-key",
    FLOW_DIAGRAM "flow-diagram",
    FLOW_ATTEMPTS "flow-attempts",
    FLOW_RECORD "flow-record",
    FLOW_TTL "flow-ttl",
    FLOW_COUNTER "flow-counter",
    FLOW_RESULT "flow-result",
    FLOW_BEFORE "flow-before",
    FLOW_AFTER "flow-after",
    FLOW_VERDICT "flow-verdict",
    FLOW_CANCEL "flow-cancel",
}

// Rounds.
testids! {
    HOST_ROUNDS "host-rounds",
    PUZZLE_ROUND "puzzle-round",
    ROUND_CONFIRM "round-confirm",
    ROUND_COUNTDOWN "round-countdown",
    ROUND_DELETE "round-delete",
    ROUND_EDIT "round-edit",
    ROUND_END "round-end",
    ROUND_ENDS_AT "round-ends-at",
    ROUND_EXPORT "round-export",
    ROUND_EXTEND "round-extend",
    ROUND_EXTEND_DAY "round-extend-day",
    ROUND_HINTS "round-hints",
    ROUND_LATE "round-late",
    ROUND_LENGTH "round-length",
    ROUND_LINK "round-link",
    ROUND_OPEN_SCREEN "round-open-screen",
    ROUND_PLAYER "round-player",
    ROUND_PRIZES "round-prizes",
    ROUND_PUZZLE "round-puzzle",
    ROUND_REMOVE_PUZZLE "round-remove-puzzle",
    ROUND_RESULT "round-result",
    ROUND_RETURN "round-return",
    ROUND_SAVE "round-save",
    ROUND_STANDING "round-standing",
    ROUND_START "round-start",
    ROUND_STARTS_AT "round-starts-at",
    ROUND_START_NOW "round-start-now",
    ROUND_STRIKE "round-strike",
    ROUND_TECHNIQUE "round-technique",
    ROUND_TITLE "round-title",
    ROUND_WHEN "round-when",
    ROUND_WORK "round-work",
    SCREEN "screen",
    SCREEN_PODIUM "screen-podium",
    SCREEN_QR_CODE "screen-qr-code",
    SCREEN_ROW "screen-row",
}

// Hosting.
testids! {
    HOST_BECOME "host-become",
    HOST_INVITATION "host-invitation",
    HOST_QR_CODE "host-qr-code",
    HOST_LOCK_NAME "host-lock-name",
    HOST_ROLE "host-role",
    HOST_NAMES "host-names",
    HOST_FLOW "host-flow",
    HOST_SWITCHES_SAVE "host-switches-save",
    CLASS_TEXT "class-text",
    CLASS_PREVIEW "class-preview",
    CLASS_NAME "class-name",
    CLASS_MAKE "class-make",
    CLASS_CARD "class-card",
    CLASS_QR_CODE "class-qr-code",
    CLASS_PRINT "class-print",
    SUGGESTION "suggestion",
    RESET_OWNER "reset-owner",
    RESET_PROBLEM "reset-problem",
    HOST_CHANGES "host-changes",
    HOST_DATE "host-date",
    PRIZE "prize",
    PRIZE_BUY "prize-buy",
    PRIZE_CONFIRM "prize-confirm",
    PRIZE_NAME "prize-name",
    PRIZE_PRICE "prize-price",
    PRIZE_STOCK "prize-stock",
    PRIZE_ADD "prize-add",
    PRIZE_EDIT "prize-edit",
    PRIZE_NEW_NAME "prize-new-name",
    PRIZE_NEW_PRICE "prize-new-price",
    PRIZE_NEW_STOCK "prize-new-stock",
    PRIZE_SAVE "prize-save",
    PRIZE_WITHDRAW "prize-withdraw",
    PURCHASE "purchase",
    PURCHASE_HAND_OVER "purchase-hand-over",
    PURCHASE_REFUND "purchase-refund",
    SEASON "season",
    SEASON_NAME "season-name",
    SEASON_BEGIN "season-begin",
    SEASON_CONFIRM "season-confirm",
    SEASON_EXPORT "season-export",
    LEADERBOARD_EXPORT "leaderboard-export",
    HOST_REGISTRATION "host-registration",
    HOST_JOIN_CODE "host-join-code",
    HOST_JOIN_CODE_SAVE "host-join-code-save",
    HOST_LEAGUE_NAME "host-league-name",
    HOST_TIME_ZONE "host-time-zone",
    HOST_GIFTS "host-gifts",
    HOST_SAVE "host-save",
    HOST_BACKUPS "host-backups",
    HOST_SEARCH "host-search",
    HOST_SEARCH_SUBMIT "host-search-submit",
    HOST_PLAYER "host-player",
    HOST_MANAGE "host-manage",
    HOST_PLAYER_NAME "host-player-name",
    HOST_RENAME "host-rename",
    HOST_BAN "host-ban",
    HOST_RESET "host-reset",
    HOST_RESET_LINK "host-reset-link",
    HOST_RANKED "host-ranked",
    HOST_DAILY_DIFFICULTY "host-daily-difficulty",
    HOST_PRACTICE_CAP "host-practice-cap",
    HOST_SCORING_SAVE "host-scoring-save",
    HOST_POINTS "host-points",
    HOST_REASON "host-reason",
    HOST_CORRECT "host-correct",
    HOST_STANDINGS "host-standings",
    HOST_LEDGER "host-ledger",
}

/// `page-failed`, which only the server renders.
#[cfg(feature = "ssr")]
pub const PAGE_FAILED: &str = "page-failed";
