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

// Signing in, and the frame around every page.
testids! {
    AUTH_NAME "auth-name",
    AUTH_PASSWORD "auth-password",
    AUTH_SIGN_IN "auth-sign-in",
    AUTH_REGISTER "auth-register",
    LOGOUT "logout",
    BALANCE "balance",
}

// Playing.
testids! {
    PUZZLE_SUBMIT "puzzle-submit",
    REWARD_CLAIM "reward-claim",
}

// Requests and the session.
testids! {
    REQUEST_STATUS "request-status",
    SESSION_WARNING "session-warning",
    SESSION_COUNTDOWN "session-countdown",
    SESSION_STAY "session-stay",
    SESSION_EXPIRED "session-expired",
    SESSION_LEAVE "session-leave",
    SESSION_SIGN_IN "session-sign-in",
    SESSION_LOGGED_OUT "session-logged-out",
    LOGOUT_WARNING "logout-warning",
    LOGOUT_CANCEL "logout-cancel",
    LOGOUT_CONFIRM "logout-confirm",
    TRAY "tray",
    TRAY_ROW "tray-row",
    TRAY_SEND "tray-send",
    TRAY_CANCEL "tray-cancel",
    TRAY_DISMISS "tray-dismiss",
    READ_ERROR "read-error",
    READ_RETRY "read-retry",
    EXPORT_PROGRESS "export-progress",
}

// The league's pages.
testids! {
    HISTORY_EXPORT "history-export",
}
