//! A made-up league, written as a backup file.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use argon2::Argon2;
use argon2::password_hash::PasswordHasher;
use flate2::Compression;
use flate2::write::GzEncoder;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, json};
use solveonce::puzzle::{Difficulty, Generated, Kind, generate};

pub const PASSWORD: &str = "a benchmark's password";
/// The puzzles that player 0 has yet to solve.
pub const OPEN_PUZZLES: usize = 200;
const FRIENDS: usize = 20;
const YEAR_MS: i64 = 365 * 24 * 3600 * 1000;

/// Player 0 is the host and has a tenth of the entries. Of the entries, three in five are rewards,
/// each with its puzzle; the rest are gifts.
#[derive(Clone, Copy)]
pub struct Size {
    pub players: usize,
    pub entries: usize,
    /// The puzzles that each of the crowd has yet to solve.
    pub solvable: usize,
}

pub fn name(player: usize) -> String {
    format!("player {player}")
}

pub fn user_id(player: usize) -> String {
    digest(&format!("user {player}"))
}

/// The id of one of a player's unsolved puzzles, which are all [`puzzle`].
pub fn open_puzzle(player: usize, index: usize) -> String {
    digest(&format!("open {player} {index}"))
}

pub fn puzzle() -> Generated {
    generate(Kind::Sudoku, Difficulty::Medium, 1)
}

fn digest(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..32].to_owned()
}

struct Backup(BufWriter<GzEncoder<File>>);

impl Backup {
    fn line(&mut self, line: Value) {
        writeln!(self.0, "{line}").unwrap();
    }

    fn hash(&mut self, key: &str, fields: Value) {
        self.line(json!({ "hash": { "key": key, "fields": fields } }));
    }

    fn puzzle(&mut self, id: &str, user: &str, made: &Generated) {
        let stored =
            json!({ "puzzle": made.puzzle, "solution": made.solution, "audience": { "player": user } });
        self.hash("puzzles", json!({ id: stored.to_string() }));
    }
}

pub fn write(path: &Path, size: Size) {
    let mut backup = Backup(BufWriter::new(GzEncoder::new(File::create(path).unwrap(), Compression::fast())));
    backup.line(json!({ "solveonce_backup": 1 }));
    backup.hash(
        "league",
        json!({ "name": "Benchmark", "time_zone": "Europe/Oslo", "gifts": "true", "hosted": "true" }),
    );
    write_players(&mut backup, size);
    write_year(&mut backup, size);
    backup.line(json!("end"));
    backup.0.into_inner().unwrap().finish().unwrap();
}

fn write_players(backup: &mut Backup, size: Size) {
    let password = Argon2::default().hash_password(PASSWORD.as_bytes()).unwrap().to_string();
    let made = puzzle();
    for player in 0..size.players {
        let (user, name) = (user_id(player), name(player));
        let (had, host) = (format!("had:{}", digest(&name)), (player == 0).to_string());
        let fields = json!({ "name": name, "display_name": name, "folded": name, had: "true", "password": password, "host": host });
        backup.hash(&format!("user:{user}"), fields);

        let unsolved = match player {
            0 => OPEN_PUZZLES,
            1..=crate::crowd::PLAYERS => size.solvable,
            _ => 0,
        };
        (0..unsolved).for_each(|index| backup.puzzle(&open_puzzle(player, index), &user, &made));
        if (1..=FRIENDS).contains(&player) {
            let friendship = json!({ "id": digest(&name), "from": user_id(0), "to": user, "accepted": true });
            backup.hash("friendships", json!({ user: friendship.to_string() }));
        }
    }
}

fn write_year(backup: &mut Backup, size: Size) {
    let (made, now) = (puzzle(), Timestamp::now().as_millisecond());
    let mut random = fastrand::Rng::with_seed(now.unsigned_abs());
    let mut anyone = || user_id(random.usize(1..size.players));
    let rounds = size.entries / 5;
    for round in 0..rounds {
        // The last tenth of the year's play falls in its last hour, so that the week has a board.
        let at = now
            - if round < rounds * 9 / 10 {
                YEAR_MS * (rounds - round) as i64 / rounds as i64
            } else {
                3_600_000
            };
        let date = TimeZone::UTC.to_datetime(Timestamp::from_millisecond(at).unwrap()).date().to_string();
        let (user, other) = (if round % 8 == 0 { user_id(0) } else { anyone() }, anyone());
        let entry = |user: &str, kind: &str, points: i64, cause: &str, other: Option<&str>| {
            let id = digest(&format!("{kind} {cause}"));
            let note = if other.is_some() { "" } else { "Medium Sudoku" };
            let posting = json!({ "id": id, "user": user, "kind": kind, "points": points, "date": date, "cause": cause, "note": note, "other": other });
            json!({ "entry": { "at": at, "posting": posting } })
        };
        for solve in 0..3 {
            let puzzle = digest(&format!("solved {round} {solve}"));
            let reward = digest(&format!("{user}:{puzzle}"));
            backup.puzzle(&puzzle, &user, &made);
            backup.hash(&format!("play:{user}:{puzzle}"), json!({ "answers": "1", &puzzle: "answers" }));
            let earned = json!({ "points": 25, "note": "Medium Sudoku", "at": at });
            backup.hash(&format!("rewards:{user}"), json!({ &reward: earned.to_string() }));
            backup.line(entry(&user, "reward", 25, &reward, None));
        }
        let cause = format!("key:{user}:gift_{at}_{round}");
        backup.line(entry(&user, "gift_sent", -7, &cause, Some(&other)));
        backup.line(entry(&other, "gift_received", 7, &format!("{cause}r"), Some(&user)));
    }
}
