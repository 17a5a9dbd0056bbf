//! Times everything that a league does, on a small one and on a large one. `scripts/bench-league`
//! runs it, with the path of the binary to measure and then the names of the parts to run, if not all.

mod bulk;
mod crowd;
mod generators;
mod instance;
mod limits;
mod live;
mod requests;
mod round;
mod seed;
mod slow_disk;

use std::path::PathBuf;
use std::time::Duration;

use instance::Instance;
use seed::Size;

const SMALL: Size = Size { players: 100, entries: 600 };
const LARGE: Size = Size { players: 10_000, entries: 1_000_000 };
/// A tenth of the large one, to show how the bulk jobs grow.
const MIDDLE: Size = Size { players: 1_000, entries: 100_000 };

#[tokio::main]
async fn main() {
    let binary: PathBuf = std::env::args().nth(1).expect("give the path of a solveonce binary").into();
    rlimit::increase_nofile_limit(8192).unwrap();
    let parts: Vec<String> = std::env::args().skip(2).filter(|part| part != "--bench").collect();
    let is_wanted = |name: &str| parts.is_empty() || parts.iter().any(|part| part == name);

    if is_wanted("generators") {
        generators::report();
    }
    if is_wanted("limits") {
        limits::report(&binary).await;
    }
    if ["jobs", "requests", "crowd"].into_iter().any(is_wanted) {
        let small = Instance::restore(&binary, SMALL).await;
        let large = Instance::restore(&binary, LARGE).await;
        if is_wanted("jobs") {
            bulk::report([&small, &Instance::restore(&binary, MIDDLE).await, &large]).await;
        }
        if is_wanted("requests") {
            requests::report(&small, &large).await;
        }
        if is_wanted("crowd") {
            crowd::report(&crowd::sign_in(&large).await).await;
        }
    }
    if is_wanted("slow-disk") {
        slow_disk::report(&binary).await;
    }
    if is_wanted("live") {
        let league = Instance::restore(&binary, Size { players: crowd::PLAYERS + 1, entries: 10_000 }).await;
        live::report(&league, &crowd::sign_in(&league).await).await;
    }
    if is_wanted("round") {
        let league = Instance::restore(&binary, Size { players: crowd::PLAYERS + 1, ..SMALL }).await;
        round::report(&league, &crowd::sign_in(&league).await).await;
    }
}

/// The time, in milliseconds, that `percent` of `times` stay within.
fn percentile(times: &mut [Duration], percent: usize) -> f64 {
    times.sort_unstable();
    times[(times.len() - 1) * percent / 100].as_secs_f64() * 1000.0
}
