//! The experiments, as data: what each promises, and the moves that `trial` makes for it.

use super::faults::Fault;
use crate::api::flow::{BRIEF_COUNTER, BRIEF_WINDOW_MS, COUNTER, MAX_DELAY_MS};

pub struct Experiment {
    /// Names it in test ids and in the journal.
    pub name: &'static str,
    pub title: &'static str,
    /// What should happen.
    pub promise: &'static str,
    /// What the counter should gain.
    pub(super) gain: u64,
    pub(super) moves: &'static [Move],
}

pub(super) enum Move {
    /// Sends increments straight through the API client, since the tracker would allow none of them.
    Post(Post),
    /// Hands the tracker an increment that takes its handler this many milliseconds. All of one run's are about
    /// the same thing, so they go out in order.
    Track(u64),
    Note(&'static str),
    Pause(u64),
    Inject(Fault),
    Reconnect,
    /// Sends an increment that the page takes no notice of, and waits for the event stream to announce it.
    WriteElsewhere,
    Reload,
    ExpireToken,
    /// Brings the session's end near, and waits until the player has answered the warning.
    ExpireSoon,
}

#[derive(Clone, Copy)]
pub(super) struct Post {
    pub path: &'static str,
    pub copies: usize,
    pub key: Key,
    pub by: u8,
    pub delay_ms: u64,
}

#[derive(Clone, Copy)]
pub(super) enum Key {
    /// The one key of this run.
    Same,
    New,
    Malformed,
    Absent,
}

const ONE: Post = Post { path: COUNTER, copies: 1, key: Key::Same, by: 1, delay_ms: 0 };
const KEYLESS: Move = Move::Post(Post { key: Key::Absent, ..ONE });
const BRIEF: Move = Move::Post(Post { path: BRIEF_COUNTER, ..ONE });

/// Every experiment, under its heading.
pub static GROUPS: [(&str, &[Experiment]); 5] = [
    ("Duplicates", DUPLICATES),
    ("A bad network", NETWORK),
    ("Live pages", LIVE),
    ("Keys", KEYS),
    ("Your sign-in", SIGN_IN),
];

pub(super) fn named(name: &str) -> Option<&'static Experiment> {
    GROUPS.iter().flat_map(|(_, experiments)| *experiments).find(|experiment| experiment.name == name)
}

const DUPLICATES: &[Experiment] = &[
    Experiment {
        name: "twenty",
        title: "Send twenty at once",
        promise: "They share a key, so one runs and nineteen get its response.",
        gain: 1,
        // Slow enough that some arrive while the first is running.
        moves: &[Move::Post(Post { copies: 20, delay_ms: 600, ..ONE })],
    },
    Experiment {
        name: "twenty-keys",
        title: "Send twenty with a new key each",
        promise: "Twenty keys are twenty intents, so all of them run.",
        gain: 20,
        moves: &[Move::Post(Post { copies: 20, key: Key::New, ..ONE })],
    },
];

const NETWORK: &[Experiment] = &[
    Experiment {
        name: "lose",
        title: "Lose the response",
        promise: "The tracker asks what became of its key, and finds the stored response.",
        gain: 1,
        moves: &[
            Move::Note("The next response will be thrown away"),
            Move::Inject(Fault::LoseResponse),
            Move::Track(0),
        ],
    },
    Experiment {
        name: "timeout",
        title: "Time out",
        promise: "The browser gives up, the handler carries on, and the tracker learns how it ended.",
        gain: 1,
        moves: &[
            Move::Note("The handler will take 3 s, and the browser will wait 1 s"),
            Move::Inject(Fault::TimeOut),
            Move::Track(MAX_DELAY_MS),
        ],
    },
    Experiment {
        name: "offline",
        title: "Go offline",
        promise: "The write waits in storage, and goes out once when the network is back.",
        gain: 1,
        moves: &[
            Move::Note("The network goes down"),
            Move::Inject(Fault::Offline),
            Move::Track(0),
            Move::Pause(3000),
            Move::Note("The network is back"),
            Move::Reconnect,
        ],
    },
    Experiment {
        name: "order",
        title: "Make three writes offline",
        promise: "Each waits for the one before, so they take effect in order, though the first is the slowest.",
        gain: 3,
        moves: &[
            Move::Note("The network goes down"),
            Move::Inject(Fault::Offline),
            Move::Track(800),
            Move::Track(400),
            Move::Track(0),
            Move::Pause(2000),
            Move::Note("The network is back"),
            Move::Reconnect,
        ],
    },
    Experiment {
        name: "reload",
        title: "Reload in mid-flight",
        promise: "The new page finds the key in storage, and asks before it would send again.",
        gain: 1,
        moves: &[Move::Track(MAX_DELAY_MS), Move::Pause(600), Move::Reload],
    },
];

const LIVE: &[Experiment] = &[Experiment {
    name: "elsewhere",
    title: "Change it from elsewhere",
    promise: "The tracker knows nothing of the write. The event stream tells the page, which reads again.",
    gain: 1,
    moves: &[Move::Note("A stand-in for another device of yours adds 1"), Move::WriteElsewhere],
}];

const KEYS: &[Experiment] = &[
    Experiment {
        name: "reuse",
        title: "Reuse the key with another body",
        promise: "The first request runs, and the second is refused with 409.",
        gain: 1,
        moves: &[
            Move::Post(ONE),
            Move::Note("The same key, but the body now adds 5"),
            Move::Post(Post { by: 5, ..ONE }),
        ],
    },
    Experiment {
        name: "malformed",
        title: "Send a malformed key",
        promise: "The layer refuses it with 400, and nothing runs.",
        gain: 0,
        moves: &[Move::Post(Post { key: Key::Malformed, ..ONE })],
    },
    Experiment {
        name: "no-key",
        title: "Send no key",
        promise: "The layer derives a key from the request, so sending it twice counts once.",
        gain: 1,
        moves: &[KEYLESS, KEYLESS],
    },
    Experiment {
        name: "expire",
        title: "Wait for the record to expire",
        promise: "A duplicate is replayed for 5 s and then runs again, which is why points also have a ledger.",
        gain: 2,
        moves: &[
            BRIEF,
            BRIEF,
            Move::Note("Waiting out this route’s window of 5 s"),
            Move::Pause(BRIEF_WINDOW_MS + 1000),
            BRIEF,
        ],
    },
];

const SIGN_IN: &[Experiment] = &[
    Experiment {
        name: "token",
        title: "Expire my access token",
        promise: "The write gets a 401, and the client refreshes and sends it again with the same key.",
        gain: 1,
        moves: &[Move::ExpireToken, Move::Note("The server has deleted your access token"), Move::Track(0)],
    },
    Experiment {
        name: "warning",
        title: "Show the expiry warning now",
        promise: "The countdown is real: stay, and your sign-in is renewed; wait, and it ends.",
        gain: 0,
        moves: &[Move::Note("The server brings the end of your sign-in near"), Move::ExpireSoon],
    },
];
