//! A made-up league, written as a backup file.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use argon2::Argon2;
use argon2::password_hash::PasswordHasher;
use flate2::Compression;
use flate2::write::GzEncoder;
use jiff::Timestamp;
use serde_json::{Value, json};
use solveonce::puzzle::{Difficulty, Generated, Kind, generate};

pub const PASSWORD: &str = "a benchmark's password";
/// The puzzles that every player has yet to solve.
pub const OPEN_PUZZLES: usize = 200;
pub const TIME_ZONE: &str = "Europe/Oslo";
const FRIENDS: usize = 20;
/// In every league so many players have scored just now, and finished a daily, that each table is full.
const REGULARS: usize = 70;
const YEAR_MS: i64 = 365 * 24 * 3600 * 1000;

/// Player 0 is the host and has a tenth of the entries. Of the entries, three in five are rewards,
/// each with its puzzle; the rest are gifts.
#[derive(Clone, Copy)]
pub struct Size {
    pub players: usize,
    pub entries: usize,
}

pub fn name(player: usize) -> String {
    format!("player {player}")
}

pub fn user_id(player: usize) -> String {
    digest(&format!("user {player}"))
}

/// The id of one of the unsolved puzzles, which are all [`puzzle`].
pub fn open_puzzle(index: usize) -> String {
    short_id(&format!("open {index}"))
}

/// The id of the daily that three in ten players have finished.
pub fn daily() -> String {
    format!("daily-sudoku-{}", Timestamp::now().in_tz(TIME_ZONE).unwrap().date())
}

pub fn puzzle() -> Generated {
    generate(Kind::Sudoku, Difficulty::Medium, 1)
}

fn digest(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..32].to_owned()
}

fn short_id(text: &str) -> String {
    digest(text)[..14].to_owned()
}

struct Backup {
    file: BufWriter<GzEncoder<File>>,
    sequence: u64,
    balances: HashMap<String, i64>,
}

impl Backup {
    fn line(&mut self, line: Value) {
        writeln!(self.file, "{line}").unwrap();
    }

    fn hash(&mut self, key: &str, fields: Value) {
        self.line(json!({ "hash": { "key": key, "fields": fields } }));
    }

    fn entry(&mut self, at: i64, user: &str, kind: &str, points: i64, cause: &str, reason: Value) {
        self.sequence += 1;
        let balance = self.balances.entry(user.to_owned()).or_default();
        *balance += points;
        let date = Timestamp::from_millisecond(at).unwrap().in_tz(TIME_ZONE).unwrap().date().to_string();
        let stored = json!([
            digest(&format!("{kind} {cause}")),
            user,
            kind,
            points,
            date,
            cause,
            reason,
            "",
            at,
            balance
        ]);
        let entry = json!([format!("0-{}", self.sequence), ["entry", stored.to_string()]]);
        self.line(json!({ "stream": { "key": "ledger", "entries": [entry] } }));
    }
}

pub fn write(path: &Path, size: Size) {
    let file = BufWriter::new(GzEncoder::new(File::create(path).unwrap(), Compression::fast()));
    let mut backup = Backup { file, sequence: 0, balances: HashMap::new() };
    backup.line(json!({ "solveonce_backup": 2 }));
    backup.hash(
        "league",
        json!({ "name": "Benchmark", "time_zone": TIME_ZONE, "gifts": "true", "hosted": "true" }),
    );
    let packed = puzzle().pack();
    (0..OPEN_PUZZLES).for_each(|index| backup.hash("shared-puzzles", json!({ open_puzzle(index): packed })));
    write_players(&mut backup, size);
    write_year(&mut backup, size);
    write_today(&mut backup, size);
    backup.line(json!("end"));
    backup.file.into_inner().unwrap().finish().unwrap();
}

fn write_players(backup: &mut Backup, size: Size) {
    let password = Argon2::default().hash_password(PASSWORD.as_bytes()).unwrap().to_string();
    for player in 0..size.players {
        let (user, name) = (user_id(player), name(player));
        let (had, host) = (format!("had:{}", digest(&name)), (player == 0).to_string());
        let fields = json!({ "name": name, "display_name": name, "folded": name, "search:name": name, had: "true", "password": password, "host": host });
        backup.hash(&format!("user:{user}"), fields);

        if (1..=FRIENDS).contains(&player) {
            let friendship = json!({ "id": digest(&name), "from": user_id(0), "to": user, "accepted": true });
            backup.hash("friendships", json!({ user: friendship.to_string() }));
        }
    }
}

fn write_today(backup: &mut Backup, size: Size) {
    let (now, regulars) = (Timestamp::now().as_millisecond(), REGULARS.min(size.players));
    for player in 0..regulars.min(size.entries) {
        let reason = json!({ "solve": { "kind": "binary", "difficulty": "easy" } });
        backup.entry(now, &user_id(player), "reward", 10, &short_id("today"), reason);
    }
    let finishers = regulars.max(size.players * 3 / 10);
    for player in 0..finishers {
        // The host is the slowest.
        let began = now - 1000 * (finishers - player) as i64;
        let record = json!({ "began": began, "on_its_day": true, "solved": now, "answers": 1 });
        backup.hash(&format!("plays:{}", user_id(player)), json!({ daily(): record.to_string() }));
    }
}

fn write_year(backup: &mut Backup, size: Size) {
    let (packed, now) = (puzzle().pack(), Timestamp::now().as_millisecond());
    let mut random = fastrand::Rng::with_seed(now.unsigned_abs());
    let mut anyone = || user_id(random.usize(1..size.players));
    let rounds = size.entries.saturating_sub(REGULARS) / 5;
    for round in 0..rounds {
        // The last tenth of the year's play falls in its last hour, so that the week has a board.
        let at = now
            - if round < rounds * 9 / 10 {
                YEAR_MS * (rounds - round) as i64 / rounds as i64
            } else {
                3_600_000
            };
        let (user, other) = (if round % 8 == 0 { user_id(0) } else { anyone() }, anyone());
        for solve in 0..3 {
            let puzzle = short_id(&format!("solved {round} {solve}"));
            let record = json!({ "puzzle": packed, "began": at - 300_000, "solved": at, "answers": 1 });
            backup.hash(&format!("plays:{user}"), json!({ &puzzle: record.to_string() }));
            let reason = json!({ "solve": { "kind": "sudoku", "difficulty": "medium" } });
            backup.entry(at, &user, "reward", 25, &short_id(&puzzle), reason);
        }
        let cause = format!("key:{user}:gift_{at}_{round}");
        backup.entry(at, &user, "gift_sent", -7, &cause, json!({ "gift": other }));
        backup.entry(at, &other, "gift_received", 7, &format!("{cause}r"), json!({ "gift": user }));
    }
}
