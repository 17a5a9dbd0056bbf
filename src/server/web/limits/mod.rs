//! Limits that keep one player from spoiling the league for the rest. They are far above what a person does.
//!
//! Each instance counts for itself, in memory, so that a limit costs no round trip to Redis.

mod connections;
mod turns;

use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

pub(crate) use connections::Connections;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
pub(crate) use turns::OwnTurn;
use turns::Turns;

use crate::api::ErrorCode;
use crate::server::store::{AppError, AppResult};

const COST_PER_SECOND: u32 = 100;
const COST_AT_ONCE: u32 = 2000;
/// A player can store this much at once, and as much again in the course of a day.
const BYTES_PER_DAY: u32 = 1_000_000;
const CONNECTIONS_PER_ADDRESS: u32 = 2000;
/// How many large bodies may be arriving at a time, from everyone together.
const LARGE_BODIES: usize = 32;
const UPKEEP_INTERVAL: Duration = Duration::from_secs(10);

/// What a request takes from its player's allowance, by the work that it can make the server do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cost(u32);

impl Cost {
    pub const READ: Self = Self(1);
    pub const WRITE: Self = Self(5);
    /// Takes milliseconds of a core, as a page or a new puzzle does. A player gets one of these at a time.
    pub const HEAVY: Self = Self(10);
    /// Hashes a password, or leaves something in Redis for an hour.
    pub const RARE: Self = Self(20);
}

/// `who` is a player's id, or whatever else stands for the one who is limited.
pub(crate) struct Limits {
    rate: DefaultKeyedRateLimiter<String>,
    storage: DefaultKeyedRateLimiter<String>,
    turns: Turns,
    large_bodies: Arc<Semaphore>,
    pub connections: Connections,
}

impl Limits {
    /// `factor` multiplies every rate and allowance.
    pub fn new(factor: u32) -> Self {
        let scaled = |amount: u32| NonZero::new(amount.saturating_mul(factor)).unwrap_or(NonZero::<u32>::MIN);
        let rate = Quota::per_second(scaled(COST_PER_SECOND)).allow_burst(scaled(COST_AT_ONCE));
        let storage = Quota::per_hour(scaled(BYTES_PER_DAY / 24)).allow_burst(scaled(BYTES_PER_DAY));
        Self {
            rate: DefaultKeyedRateLimiter::keyed(rate),
            storage: DefaultKeyedRateLimiter::keyed(storage),
            turns: Turns::default(),
            large_bodies: Arc::new(Semaphore::new(LARGE_BODIES)),
            connections: Connections::new(scaled(CONNECTIONS_PER_ADDRESS).get() as usize),
        }
    }

    /// Charges a request, and for a heavy one waits until the player's earlier heavy ones are done.
    pub async fn admit(&self, who: &str, cost: Cost) -> AppResult<Option<OwnTurn>> {
        self.charge(who, cost)?;
        Ok(if cost >= Cost::HEAVY { Some(self.turn(who).await) } else { None })
    }

    pub fn charge(&self, who: &str, Cost(cost): Cost) -> AppResult<()> {
        take(&self.rate, who, cost, ErrorCode::RateLimited)
    }

    /// Charges for what stays in Redis for good, or for weeks.
    pub fn keep(&self, who: &str, bytes: u32) -> AppResult<()> {
        take(&self.storage, who, bytes, ErrorCode::DailyLimit)
    }

    pub async fn turn(&self, who: &str) -> OwnTurn {
        self.turns.wait(who).await
    }

    /// The right to hold one large body in memory.
    pub fn large_body(&self) -> AppResult<OwnedSemaphorePermit> {
        let busy = |_| AppError::Limited(ErrorCode::RateLimited, Duration::from_secs(1));
        self.large_bodies.clone().try_acquire_owned().map_err(busy)
    }

    /// Forgets, for ever and again, those whose allowances are full.
    pub async fn keep_tidy(&self) {
        loop {
            tokio::time::sleep(UPKEEP_INTERVAL).await;
            self.rate.retain_recent();
            self.storage.retain_recent();
            self.turns.forget_idle();
        }
    }
}

fn take(limiter: &DefaultKeyedRateLimiter<String>, who: &str, amount: u32, code: ErrorCode) -> AppResult<()> {
    let Some(amount) = NonZero::new(amount) else { return Ok(()) };
    match limiter.check_key_n(&who.to_owned(), amount) {
        Ok(Ok(())) => Ok(()),
        Ok(Err(not_until)) => Err(AppError::Limited(code, not_until.wait_time_from(limiter.clock().now()))),
        Err(_more_than_the_whole_allowance) => Err(ErrorCode::TooLarge.into()),
    }
}
